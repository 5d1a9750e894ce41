package dev.footfall.internal.analysis.naming;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Gives places their names, as the user wants them shown. Thread-safe. */
public final class Symbolizer {
  private static final int PLACES_PER_TASK = 256;

  private final boolean inline;
  private final boolean demangle;
  private final Map<String, String> demangled = new ConcurrentHashMap<>();

  public Symbolizer(boolean inline, boolean demangle) {
    this.inline = inline;
    this.demangle = demangle;
  }

  public static CodeFile fileOf(CodeObject object) {
    return new CodeFile(object.path(), object.buildId(), object.kind());
  }

  /** Names the places that are {@code used}. The elements for the others are null. */
  public Location[] locate(Places places, boolean[] used, int threads) {
    Location[] locations = new Location[used.length];
    loadSymbols(places, used, threads);
    Parallel.forEach(
        threads,
        Math.ceilDiv(locations.length, PLACES_PER_TASK),
        task -> {
          int end = Math.min(locations.length, (task + 1) * PLACES_PER_TASK);
          for (int place = task * PLACES_PER_TASK; place < end; place++) {
            if (used[place]) {
              locations[place] =
                  locate(places.object(place), places.offset(place), this::oneNameOf);
            }
          }
        });
    return locations;
  }

  /**
   * Gives each file to one thread first. Otherwise all would meet it together, and wait for one.
   */
  private static void loadSymbols(Places places, boolean[] used, int threads) {
    Set<CodeObject> seen = new HashSet<>();
    IntArrayList firstPlaces = new IntArrayList();
    for (int place = 0; place < used.length; place++) {
      CodeObject object = places.object(place);
      if (used[place]
          && object.kind() != CodeKind.JIT
          && !(object instanceof NamedPlace)
          && seen.add(object)) {
        firstPlaces.add(place);
      }
    }
    Parallel.forEach(
        threads,
        firstPlaces.size(),
        task -> places.object(firstPlaces.get(task)).frames(places.offset(firstPlaces.get(task))));
  }

  /** With each symbol's own name, as a listing of samples shows it. */
  public Location locate(CodeObject object, long offset) {
    return locate(object, offset, this::nameOf);
  }

  private Location locate(CodeObject object, long offset, UnaryOperator<String> namer) {
    CodeFile file = fileOf(object);
    List<SourceFrame> chain = object.frames(offset);
    if (chain.isEmpty()) {
      return new Location(
          file, offset, List.of(new Frame(file.placeholder(), null, null, 0, false)));
    }
    List<Frame> frames = new ArrayList<>(chain.size());
    for (SourceFrame source : chain) {
      if (inline || !source.inlined() || source.equals(chain.getLast())) {
        String name =
            source.function().isEmpty() ? file.placeholder() : namer.apply(source.function());
        frames.add(
            new Frame(
                name,
                source.function(),
                source.file(),
                source.line(),
                source.inlined(),
                source.startLine(),
                source.interpreted(),
                Frame.NATIVE));
      }
    }
    return new Location(file, offset, List.copyOf(frames));
  }

  private String oneNameOf(String symbol) {
    return nameOf(demangle ? SymbolAliases.plain(symbol) : symbol);
  }

  /** A symbol as the user wants it shown. */
  public String nameOf(String symbol) {
    return demangle ? demangled.computeIfAbsent(symbol, Demangler::functionName) : symbol;
  }
}

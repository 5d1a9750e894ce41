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
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /**
   * Names the places that are {@code used}. The elements for the others are null.
   *
   * @param positions false leaves out offsets and lines, so that most places share a location
   */
  public Location[] locate(Places places, boolean[] used, boolean positions, int threads) {
    Location[] locations = new Location[used.length];
    Places.Sorted sorted = places.sorted(used);
    loadSymbols(sorted, threads);
    Parallel.forEach(
        threads,
        Math.ceilDiv(sorted.size(), PLACES_PER_TASK),
        task -> locateRun(sorted, task * PLACES_PER_TASK, positions, locations));
    return locations;
  }

  private void locateRun(Places.Sorted places, int start, boolean positions, Location[] locations) {
    List<SourceFrame> previous = List.of();
    for (int i = start; i < Math.min(places.size(), start + PLACES_PER_TASK); i++) {
      CodeObject object = places.objects()[i];
      List<SourceFrame> chain = object.frames(places.offsets()[i]);
      boolean isAlike =
          !positions && i > start && !places.beginsObject(i) && differInLinesAlone(chain, previous);
      locations[places.numbers()[i]] =
          isAlike
              ? locations[places.numbers()[i - 1]]
              : locationOf(
                  object, positions ? places.offsets()[i] : 0, chain, positions, this::oneNameOf);
      previous = chain;
    }
  }

  private static boolean differInLinesAlone(List<SourceFrame> one, List<SourceFrame> other) {
    boolean areAlike = one.size() == other.size();
    for (int i = 0; areAlike && i < one.size(); i++) {
      SourceFrame a = one.get(i);
      SourceFrame b = other.get(i);
      areAlike =
          a.function().equals(b.function())
              && Objects.equals(a.file(), b.file())
              && a.startLine() == b.startLine()
              && a.inlined() == b.inlined()
              && a.interpreted() == b.interpreted();
    }
    return areAlike;
  }

  /**
   * Gives each file to one thread first. Otherwise all would meet it together, and wait for one.
   */
  private static void loadSymbols(Places.Sorted places, int threads) {
    IntArrayList firsts = new IntArrayList();
    for (int i = 0; i < places.size(); i++) {
      CodeObject object = places.objects()[i];
      if (places.beginsObject(i)
          && object.kind() != CodeKind.JIT
          && !(object instanceof NamedPlace)) {
        firsts.add(i);
      }
    }
    Parallel.forEach(
        threads,
        firsts.size(),
        task -> places.objects()[firsts.get(task)].frames(places.offsets()[firsts.get(task)]));
  }

  /** With each symbol's own name, as a listing of samples shows it. */
  public Location locate(CodeObject object, long offset) {
    return locationOf(object, offset, object.frames(offset), true, this::nameOf);
  }

  private Location locationOf(
      CodeObject object,
      long offset,
      List<SourceFrame> chain,
      boolean lines,
      UnaryOperator<String> namer) {
    CodeFile file = fileOf(object);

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
                lines ? source.line() : 0,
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

package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.image.TextPokes;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.KernelSymbolRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.TextPokeRecord;
import dev.footfall.internal.symbols.KernelSymbols;
import dev.footfall.internal.symbols.RecordedKernel;
import dev.footfall.internal.symbols.Symbol;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts a recording's kernel, its modules and the code that it generated in the code image. */
final class KernelMappings {
  /** The text starts no further than this before its anchor, whatever an old perf claims. */
  private static final long TEXT_ALIGNMENT = 1 << 20;

  private record Module(long moment, MmapRecord mmap, @Nullable String buildId) {
    String name() {
      return KernelCode.moduleName(mmap.path());
    }
  }

  private record Generated(long moment, KernelSymbolRecord symbol) {}

  private final PerfData data;
  private final CodeObjects objects;
  private final CodeImageBuilder image;
  private final List<Module> modules = new ArrayList<>();
  private final List<Generated> generated = new ArrayList<>();
  private final List<TextPokes.Poke> pokes = new ArrayList<>();
  private @Nullable MmapRecord text;

  KernelMappings(PerfData data, CodeObjects objects, CodeImageBuilder image) {
    this.data = data;
    this.objects = objects;
    this.image = image;
  }

  /** The symbol list that {@code perf record --kcore} kept, or null. */
  static @Nullable Path keptWith(Path input) {
    Path kallsyms = input.resolve(KernelSymbols.KEPT_LIST);
    return Files.isRegularFile(kallsyms) ? kallsyms : null;
  }

  void map(long moment, MmapRecord mmap, @Nullable String buildId) {
    if (mmap.path().startsWith(KernelCode.NAME)
        || Text.baseName(mmap.path()).startsWith("vmlinux")) {
      text = mmap;
    } else if (mmap.path().startsWith("/") || mmap.path().startsWith("[")) {
      modules.add(new Module(moment, mmap, buildId));
    }
  }

  void generate(long moment, KernelSymbolRecord symbol) {
    generated.add(new Generated(moment, symbol));
  }

  void poke(long moment, TextPokeRecord change) {
    pokes.add(new TextPokes.Poke(moment, change));
  }

  void finish(@Nullable Path kallsyms) {
    RecordedKernel kernel = describe(kallsyms);
    KernelSymbols symbols = objects.kernel(kernel);
    TextPokes changes = new TextPokes(pokes);
    image.poke(changes);
    if (text != null) {
      image.map(
          CodeImage.KERNEL,
          CodeImage.ALWAYS,
          textMapping(text, new KernelCode(symbols, changes, null, kernel.buildId())));
    }
    mapModules(symbols, changes);
    loadGenerated();
  }

  /**
   * Since Linux 6.4 a module's size includes data that lies elsewhere, so its range may cover other
   * modules. Each then ends where the next begins, and the symbols have the last word.
   */
  private void mapModules(KernelSymbols symbols, TextPokes changes) {
    TreeMap<Long, KernelCode> byStart = new TreeMap<>(Long::compareUnsigned);
    Map<String, KernelCode> byName = new HashMap<>();
    for (Module module : modules) {
      byStart.put(
          module.mmap().start(),
          byName.computeIfAbsent(
              module.name(), name -> new KernelCode(symbols, changes, name, module.buildId())));
    }
    boolean overlap = false;
    for (Module module : modules) {
      long start = module.mmap().start();
      long size = module.mmap().size();
      Long next = byStart.higherKey(start);
      if (next != null && Long.compareUnsigned(next - start, size) < 0) {
        size = next - start;
        overlap = true;
      }
      mapModule(module.moment(), start, size, Objects.requireNonNull(byName.get(module.name())));
    }
    for (Symbol stretch : overlap ? symbols.moduleTexts() : List.<Symbol>of()) {
      KernelCode code = byName.get(stretch.name());
      Long next = byStart.higherKey(stretch.address());
      KernelCode recordedHere = byStart.get(stretch.address());
      // Where the recording has another module start, the list is from a later time.
      if (code != null && (recordedHere == null || recordedHere.equals(code))) {
        long room =
            next == null || code.equals(byStart.get(next))
                ? Long.MAX_VALUE
                : next - stretch.address();
        mapModule(
            modules.getLast().moment(), stretch.address(), Math.min(room, stretch.size()), code);
      }
    }
  }

  private void mapModule(long moment, long start, long size, KernelCode code) {
    image.map(CodeImage.KERNEL, moment, Mapping.of(start, size, code, start, true));
  }

  static Mapping textMapping(MmapRecord mmap, KernelCode code) {
    Mapping claimed = Mapping.ofCode(mmap.start(), mmap.size(), code);
    long earliest = mmap.fileOffset() & -TEXT_ALIGNMENT;
    boolean claimsTooMuch =
        Long.compareUnsigned(claimed.start(), earliest) < 0
            && Long.compareUnsigned(earliest, claimed.end()) < 0;
    long start = claimsTooMuch ? earliest : claimed.start();
    // A size of 0 means that the recorder was not allowed to see kernel addresses.
    return mmap.size() == 0
        ? new Mapping(Long.MIN_VALUE, -1L, code, Long.MIN_VALUE, true)
        : new Mapping(start, claimed.end(), code, start, true);
  }

  private void loadGenerated() {
    generated.sort((a, b) -> Long.compare(a.moment, b.moment));
    LongObjectHashMap<Mapping> loaded = new LongObjectHashMap<>();
    for (Generated change : generated) {
      KernelSymbolRecord symbol = change.symbol();
      Mapping previous = loaded.remove(symbol.start());
      if (previous != null) {
        image.unload(CodeImage.KERNEL, change.moment(), previous);
      }
      if (!symbol.removed()) {
        NamedCode code =
            new NamedCode(symbol.name(), CodeKind.KERNEL, symbol.name(), symbol.size());
        Mapping mapping = Mapping.ofCode(symbol.start(), symbol.size(), code);
        loaded.put(symbol.start(), mapping);
        image.load(CodeImage.KERNEL, change.moment(), mapping);
      }
    }
  }

  private RecordedKernel describe(@Nullable Path kallsyms) {
    String buildId = text == null ? null : text.buildId();
    for (BuildIdEntry entry : data.features().buildIds()) {
      boolean isKernel =
          entry.path().equals(KernelCode.NAME) || Text.baseName(entry.path()).startsWith("vmlinux");
      if (buildId == null && isKernel && entry.mode() == CpuMode.KERNEL) {
        buildId = entry.id();
      }
    }
    boolean anchored = text != null && text.path().startsWith(KernelCode.NAME);
    return new RecordedKernel(
        buildId,
        data.features().text(Features.OS_RELEASE),
        text != null && anchored ? text.path().substring(KernelCode.NAME.length()) : "_text",
        text == null ? 0 : text.fileOffset(),
        kallsyms);
  }
}

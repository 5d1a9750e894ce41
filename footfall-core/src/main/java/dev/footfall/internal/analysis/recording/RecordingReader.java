package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.jit.DumpDirectories;
import dev.footfall.internal.analysis.jit.RecordedJitCode;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.symbols.BinaryLocator;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Opens the recordings of one job. They share their binaries, so each is parsed once. */
public final class RecordingReader {
  private static final int MOST_PACKS_KEPT = 8;

  /** An input with so many gets every thread, since those that are read beside it may end early. */
  private static final long MANY_SAMPLES = 4_000_000;

  private final ReadOptions options;
  private final int passThreads;
  private final Diagnostics diagnostics;
  private final BinaryLocator locator;
  private final CodeObjects objects;
  private final DumpDirectories dumpDirectories;

  /** By {@link Pack#fingerprintOfCode}, the least recently used first. */
  private final SequencedMap<String, CodeObjects> objectsOfPacks;

  public RecordingReader(ReadOptions options, Diagnostics diagnostics) {
    this.options = options;
    this.passThreads = options.threads();
    this.diagnostics = diagnostics;
    this.locator = new BinaryLocator(options.symbols(), diagnostics);
    this.objects = new CodeObjects(locator);
    this.dumpDirectories = new DumpDirectories();
    this.objectsOfPacks = new LinkedHashMap<>();
  }

  private RecordingReader(RecordingReader shared, int passThreads, Diagnostics diagnostics) {
    this.passThreads = passThreads;
    this.options = shared.options;
    this.diagnostics = diagnostics;
    this.locator = shared.locator;
    this.objects = shared.objects;
    this.dumpDirectories = shared.dumpDirectories;
    this.objectsOfPacks = shared.objectsOfPacks;
  }

  /** A reader with the same binaries, for an input whose messages are kept apart. */
  public RecordingReader reportingTo(Diagnostics own) {
    return forOneOf(1, own);
  }

  /** As {@link #reportingTo}, for one of several inputs that are read at once. */
  public RecordingReader forOneOf(int inputs, Diagnostics own) {
    return new RecordingReader(this, Math.ceilDiv(passThreads, inputs), own);
  }

  /** How many threads should share the samples of an input. Each needs tables of its own. */
  public int threadsFor(Recording recording) {
    return recording.data().census().samples() < MANY_SAMPLES ? passThreads : options.threads();
  }

  public ReadOptions options() {
    return options;
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  /** The one object for a file that an input names. */
  public MappedFile file(String path, @Nullable String buildId) {
    return objects.file(path, buildId);
  }

  public BinaryLocator locator() {
    return locator;
  }

  CodeObjects objects() {
    return objects;
  }

  /** Opens a file, a pack, a pipe, a recording's directory, or {@code -} for standard input. */
  public Recording open(Path input) {
    return read(Input.open(input, diagnostics));
  }

  /** Fails, saying what it is, for an input that is no recording. */
  public Recording read(Input input) {
    return read(input, (_, _) -> {});
  }

  /** {@code amendment} may add code that the recording does not tell of. */
  public Recording read(Input input, BiConsumer<CodeImageBuilder, PerfData> amendment) {
    if (!input.kind().isRecording()) {
      throw input.isNot("a perf.data recording or a pack, whose records this needs");
    }
    beginWorkOn(input.name());
    if (input.kind() == InputKind.PACK) {
      Pack pack = new Pack(input.content(), diagnostics);
      PerfData data = PerfData.read(pack.name(), pack.recording(), diagnostics);
      return assemble(input, data, timesOf(data), pack, amendment, diagnostics);
    }
    PerfData data =
        input.kind() == InputKind.PERF_DATA
            ? PerfData.read(input.content(), diagnostics)
            : PerfData.open(input.path(), diagnostics);
    return assemble(input, data, timesOf(data), null, amendment, diagnostics);
  }

  /** For one perf.data among several whose samples together span {@code whole}. */
  public Recording readPart(Input part, Recording.Times whole, Diagnostics messages) {
    beginWorkOn(part.name());
    return assemble(
        part, PerfData.read(part.content(), messages), whole, null, (_, _) -> {}, messages);
  }

  private static Recording.Times timesOf(PerfData data) {
    return new Recording.Times(data.census().firstTime(), data.census().lastTime());
  }

  /** Symbols are read on demand, so this stage lasts as long as the job. */
  private void beginWorkOn(String input) {
    diagnostics.begin("analysing " + input);
  }

  /**
   * Two packs may have different files under one path, so they share them only if all are alike.
   */
  private CodeObjects objectsOf(Pack pack) {
    String fingerprint = pack.fingerprintOfCode();
    synchronized (objectsOfPacks) {
      CodeObjects known = objectsOfPacks.get(fingerprint);
      CodeObjects files = known == null ? new CodeObjects(locator.preferring(pack)) : known;
      objectsOfPacks.putLast(fingerprint, files);
      if (objectsOfPacks.size() > MOST_PACKS_KEPT) {
        objectsOfPacks.pollFirstEntry();
      }
      return files;
    }
  }

  private Recording assemble(
      Input input,
      PerfData data,
      Recording.Times times,
      @Nullable Pack pack,
      BiConsumer<CodeImageBuilder, PerfData> amendment,
      Diagnostics messages) {
    CodeObjects files = pack == null ? objects : objectsOf(pack);
    CodeImageBuilder image = new CodeImageBuilder();
    ThreadNames.Builder names = new ThreadNames.Builder();
    KernelMappings kernel = new KernelMappings(data, files, image);
    ProcessMappings processes = new ProcessMappings(data, files, image, names, kernel);
    CgroupNames cgroups = new CgroupNames();
    data.forEachSideband(record -> {
      processes.accept(record);
      cgroups.accept(record);
    });
    kernel.finish(
        options.kallsyms() == null && input.kind() == InputKind.RECORDING_DIRECTORY
            ? KernelMappings.keptWith(input.path())
            : options.kallsyms());
    List<RecordedRuntime> runtimes = Runtimes.read(data, messages);
    for (RecordedRuntime runtime : runtimes) {
      runtime.addTo(image);
      runtime.threadNames().forEach(names::give);
    }
    amendment.accept(image, data);
    RecordedJitCode jit =
        RecordedJitCode.addTo(
            image, data, options.jit(), options.symbols(), dumpDirectories, pack, messages);
    CodeImage code = image.build();
    Unwinding unwinding = new Unwinding(data, code, runtimes, messages);
    return new Recording(
        data, times, code, names.build(), cgroups, jit.files(), jit.doubts(), unwinding, messages);
  }
}

package dev.footfall.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.SampleSelection;
import dev.footfall.agent.SourceLine;
import dev.footfall.inspect.CodeInspector;
import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.Disassembly;
import dev.footfall.inspect.DisassemblyFormat;
import dev.footfall.inspect.Edge;
import dev.footfall.jit.JitDumpReader;
import dev.footfall.jobs.Job;
import dev.footfall.pgo.PgoFormat;
import dev.footfall.pgo.PgoProfile;
import dev.footfall.pgo.PgoReader;
import dev.footfall.probes.ProbeResolver;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.recordings.InventoryReader;
import dev.footfall.recordings.RecordingPacker;
import dev.footfall.recordings.SampleReader;
import dev.footfall.testing.Packets;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.trace.TraceListener;
import dev.footfall.trace.TraceReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules that docs/library.md gives for all exported packages. */
class ConventionsTest {
  private static final Path RECORDING = Project.root().resolve("examples/recording");
  private static final Path BINARY = RECORDING.resolve("wordcount");

  /** A sentence may tell of parameters and results, so their tags are not required. */
  private static final Pattern MISSING_TAG = Pattern.compile("no @(param|return|throws).*");

  @TempDir Path directory;

  @Test
  void everyExportedTypeAndMemberHasWellFormedJavadoc() throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options =
        Run.words("-Xdoclint:all/protected", "-Xmaxwarns", 10_000, "-proc:none", "-d", directory);
    List<Path> sources = new ArrayList<>(LibraryModule.exportedSources());
    sources.remove(LibraryModule.SOURCES.resolve("module-info.java"));
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      compiler
          .getTask(null, files, found, options, null, files.getJavaFileObjectsFromPaths(sources))
          .call();
    }

    assertThat(found.getDiagnostics())
        .isNotEmpty()
        .filteredOn(each -> !MISSING_TAG.matcher(each.getMessage(Locale.ROOT)).matches())
        .isEmpty();
  }

  @Test
  void onlyWhatWasChosenToIsUnableToGrow() throws Exception {
    List<Class<?>> types = exportedTypes();
    assertThat(types).filteredOn(Class::isRecord).containsOnly(Edge.class, SourceLine.class);
    assertThat(types).filteredOn(Class::isSealed).isEmpty();
    assertThat(types)
        .filteredOn(type -> !Modifier.isFinal(type.getModifiers()))
        .containsOnly(FootfallException.class, TraceListener.class);
  }

  @Test
  void aNullOptionFailsAtOnce() {
    List<Object> configurables =
        List.of(
            new ProfileReader(),
            new ProfileRecorder(),
            new PgoReader(BINARY),
            new TraceReader(),
            new ProbeResolver(BINARY),
            new CodeReader(),
            new SampleReader(),
            new InventoryReader(),
            new RecordingPacker(),
            new JitDumpReader(),
            new CodeSources(),
            new SampleSelection(),
            new Job());
    for (Object options : configurables) {
      for (Method method : options.getClass().getMethods()) {
        Class<?>[] types = method.getParameterTypes();
        if (method.getDeclaringClass() != Object.class
            && types.length > 0
            && !types[0].isPrimitive()) {
          Object[] zeros =
              Arrays.stream(types).map(type -> Array.get(Array.newInstance(type, 1), 0)).toArray();
          assertThatThrownBy(() -> method.invoke(options, zeros), method.toString())
              .hasCauseInstanceOf(NullPointerException.class);
        }
      }
    }
  }

  @Test
  void aNumberOutOfRangeFailsAtOnce() {
    List<Runnable> mistakes =
        List.of(
            () -> new ProfileReader().threads(0),
            () -> new ProfileReader().pid(1L << 32),
            () -> new ProfileReader().time(2, 1),
            () -> new ProfileReader().read(),
            () -> new PgoReader(BINARY).read(),
            () -> new ProbeResolver(BINARY).resolve(),
            () -> new ProfileRecorder().slowdown(101),
            () -> new ProfileRecorder().stackBytes(0),
            () -> new TraceReader().addressFilter(-1, 1),
            () -> CodeInspector.ofProcess(-1));
    assertThat(mistakes)
        .allSatisfy(mistake ->
            assertThatThrownBy(mistake::run).isInstanceOf(IllegalArgumentException.class));
  }

  @Test
  void aMissingSymbolDirectoryIsAFailure() {
    Path missing = directory.resolve("missing");
    List<Runnable> jobs =
        List.of(
            () -> new ProfileReader().symfs(missing).read(RECORDING.resolve("perf.data")),
            () -> new PgoReader(BINARY).symbolDir(missing).read(RECORDING.resolve("perf.data")),
            () -> new TraceReader().symbolDir(missing).decode(BINARY, _ -> {}),
            () -> new ProbeResolver(BINARY).symbolDir(missing).resolve("insert"),
            () -> CodeInspector.ofFile(BINARY, List.of(missing)));
    assertThat(jobs)
        .allSatisfy(
            job -> assertThatThrownBy(job::run).hasMessage(missing + ": no such directory"));
  }

  @Test
  void strictMakesDamageAFailure() throws IOException {
    byte[] whole = Files.readAllBytes(RECORDING.resolve("perf.data"));
    Path cut = Files.write(directory.resolve("cut"), Arrays.copyOf(whole, whole.length / 2));
    MemorySegment codeless = MemorySegment.ofArray(Packets.startingAt(0x1000).tnt("T").toArray());
    List<Function<Boolean, List<String>>> jobs =
        List.of(
            strict -> new ProfileReader().strict(strict).read(cut).warnings(),
            strict -> new PgoReader(BINARY).strict(strict).read(cut).warnings(),
            strict -> new TraceReader().strict(strict).decode(codeless, _ -> {}).warnings());
    for (Function<Boolean, List<String>> job : jobs) {
      List<String> warnings = job.apply(false);
      assertThatThrownBy(() -> assertThat(job.apply(true)).isEmpty())
          .isInstanceOf(FootfallException.class)
          .matches(failure -> warnings.contains(failure.getMessage()));
    }
  }

  @Test
  void aStreamsFailureComesOutAsItIs() {
    IOException full = new IOException("full");
    OutputStream failing =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw full;
          }
        };
    Profile profile = new ProfileReader().symbolDir(RECORDING).read(RECORDING.resolve("perf.data"));
    for (ProfileFormat format : ProfileFormat.values()) {
      assertThatThrownBy(() -> profile.write(format, failing), format.name()).isSameAs(full);
    }
    PgoProfile pgo = new PgoReader(BINARY).read(RECORDING.resolve("branches.txt"));
    for (PgoFormat format :
        EnumSet.complementOf(EnumSet.of(PgoFormat.VIRTUAL_CALLS, PgoFormat.GO))) {
      assertThatThrownBy(() -> pgo.write(format, failing), format.name()).isSameAs(full);
    }
    try (CodeInspector file = CodeInspector.ofFile(BINARY)) {
      for (DisassemblyFormat format : DisassemblyFormat.values()) {
        assertThatThrownBy(() -> file.disassemble("insert").write(format, failing), format.name())
            .isSameAs(full);
      }
    }
  }

  @Test
  void aClosedInspectorRefusesCallsButItsResultsLast() {
    CodeInspector file = CodeInspector.ofFile(BINARY);
    Disassembly insert = file.disassemble("insert");
    file.close();
    file.close();

    assertThatThrownBy(file::functions).isInstanceOf(IllegalStateException.class);
    assertThat(insert.instructions().getFirst().bytes()).containsExactly(0x55);
  }

  private static List<Class<?>> exportedTypes() throws IOException, ClassNotFoundException {
    List<Class<?>> types = new ArrayList<>();
    for (Path source : LibraryModule.exportedSources()) {
      String name = LibraryModule.SOURCES.relativize(source).toString().replace(".java", "");
      if (!name.endsWith("-info")) {
        types.addAll(List.of(Class.forName(name.replace('/', '.')).getNestMembers()));
      }
    }
    types.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
    return types;
  }
}

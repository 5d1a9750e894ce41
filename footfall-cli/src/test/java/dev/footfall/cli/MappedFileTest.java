package dev.footfall.cli;

import static dev.footfall.cli.IdentityPrograms.NO_ID;
import static dev.footfall.cli.IdentityPrograms.assertHot;
import static dev.footfall.cli.IdentityPrograms.attach;
import static dev.footfall.cli.IdentityPrograms.build;
import static dev.footfall.cli.IdentityPrograms.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.symbols.Vdso;
import dev.footfall.testing.Detached;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code is named from the very file that was mapped, whatever became of its path. */
class MappedFileTest {
  private static final String WITH_ID = "-Wl,--build-id=uuid";

  @TempDir Path directory;

  @BeforeAll
  static void assumeRecording() {
    Tools.assumeRecording();
  }

  /** Cached copies of earlier runs must not stand in for what this one should keep. */
  private Path program(String file, String name, String id, Object... options) {
    return build(directory.resolve(file), name, id, unique(), List.of(options));
  }

  private String unique() {
    return "-Wl,-rpath," + directory;
  }

  private void assumeNamespaces() {
    assumeTrue(
        Run.attempt(directory, Tools.require("unshare"), "-m", "true").status() == 0,
        "no mount namespaces");
  }

  /** Runs a copy of {@code file} as {@code app/work}, on a file system that nobody else sees. */
  private static String contained(String file, int milliseconds) {
    return "unshare -m sh -c 'mount -t tmpfs none app; cp %s app/work; exec app/work %d'"
        .formatted(file, milliseconds);
  }

  @ParameterizedTest
  @ValueSource(strings = {WITH_ID, NO_ID})
  void twoContainersHaveTheirOwnFilesAtThePathOfTheHosts(String id) throws IOException {
    assumeNamespaces();
    Files.createDirectory(directory.resolve("app"));
    program("app/work", "of_host", id);
    List<Path> programs = List.of(program("a", "first", id), program("b", "second", id));
    Path recording = record(directory, contained("a", 200) + "; " + contained("b", 200));
    for (Path program : programs) {
      Files.delete(program);
    }

    assertHot(recording, "first", "second");
    assertThat(Footfall.attempt("report", recording).err()).isEmpty();
    assertThat(Footfall.output("script", recording))
        .contains("first", "second")
        .doesNotContain("of_host");
    Path pack = directory.resolve("perf.pack");
    Footfall.output("pack", recording, "-o", pack);
    assertHot(pack, "first", "second");
  }

  @ParameterizedTest
  @ValueSource(strings = {WITH_ID, NO_ID})
  void aRunningContainerOnOverlayfsIsNamedAfterItIsGone(String id) throws IOException {
    assumeNamespaces();
    for (String part : List.of("app", "lower", "layers")) {
      Files.createDirectory(directory.resolve(part));
    }
    String mount =
        "mount -t tmpfs none layers && mkdir layers/upper layers/work && mount -t overlay none"
            + " -o lowerdir=lower,upperdir=layers/upper,workdir=layers/work app";
    assumeTrue(
        Run.attempt(directory, "unshare", "-m", "sh", "-c", mount).status() == 0, "no overlayfs");
    program("lower/work", "layered", id, "-static");
    assertHot(
        attach(directory, "exec unshare -m sh -c '" + mount + "; exec chroot app /work 60000'"),
        "layered");
    assertHot(
        record(directory, "unshare -m sh -c '" + mount + "; exec chroot app /work'"), "layered");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cp b work", "mv b work"})
  void eachExecHasTheBuildThatWasThereThen(String replacement) {
    program("work", "first", NO_ID);
    program("b", "second", NO_ID);
    assertHot(record(directory, "./work; " + replacement + "; ./work; rm work"), "first", "second");
  }

  @Test
  void aProgramRunsFromAMemfd() {
    IdentityPrograms.loader(directory);
    program("work", "in_memory", NO_ID);
    assertHot(record(directory, "./loader 200 exec-memfd work"), "in_memory");
    assertHot(attach(directory, "exec ./loader 60000 exec-memfd work"), "in_memory");
  }

  @ParameterizedTest
  @ValueSource(strings = {WITH_ID, NO_ID})
  void aLibraryThatIsDeletedAtOnceIsNamed(String id) {
    IdentityPrograms.loader(directory);
    IdentityPrograms.library(directory, id, unique());
    assertHot(record(directory, "./loader 200 unlink ./libwork.so"), "in_library");
  }

  @ParameterizedTest
  @ValueSource(strings = {WITH_ID, NO_ID})
  void anOrdinaryUserWithNoHomeGetsADeletedLibraryFromMemory(String id) throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give up privileges");
    assumeTrue(KernelFiles.setting("perf_event_paranoid", 3) <= 2, "ordinary users cannot record");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    IdentityPrograms.loader(directory);
    IdentityPrograms.library(directory, id, unique());
    // It keeps only the right to read files, since the class path may be in root's home.
    Run run =
        Run.attempt(
            directory,
            Tools.require("setpriv"),
            List.of("--reuid=65534", "--regid=65534", "--clear-groups"),
            List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
            Footfall.process(),
            List.of(
                "profile", "-o", "out.folded", "--", "./loader", "300", "unlink", "./libwork.so"));
    assertThat(run.err()).doesNotContain("warning");
    assertThat(directory.resolve("out.folded")).content().contains("main;work;in_library ");
  }

  @Test
  void aKilledRecordingKnowsItsFiles() throws IOException {
    Path program = program("work", "first", NO_ID);
    Path recording = directory.resolve("perf.data");
    try (Detached target = Detached.start(program, 60000);
        Detached _ =
            Detached.start(
                Footfall.process(), "record", "-z0", "-o", recording, "-p", target.pid())) {
      Waiting.until(() -> recording.toFile().length() > 40_000);
    }
    program("work", "second", NO_ID);
    assertThat(Footfall.leaves(recording)).containsKey("first").doesNotContainKey("second");
  }

  @Test
  void aRebuildIsNeverUsedAndTheRecordedBuildCanBeGiven() throws IOException {
    Path program = program("work", "first", NO_ID);
    Path saved =
        Files.copy(program, Files.createDirectory(directory.resolve("saved")).resolve("work"));
    Path recording = record(directory, "./work");
    program("work", "second", NO_ID);
    List<Object> elsewhere =
        List.of("env", "PERF_BUILDID_DIR=" + directory.resolve("none"), Footfall.process());

    Run run = Run.attempt(directory, elsewhere, "report", recording);
    assertThat(run.out()).contains("[work]").doesNotContain("second");
    assertThat(run.err()).contains("is not the file that ran", "--symbol-dir");
    assertThat(Run.output(directory, elsewhere, "report", recording, "--symbol-dir", "saved"))
        .contains("first");
    assertThat(
            Footfall.attempt("pgo", recording, "--binary", program, "--format", "llvm-text").err())
        .contains("wrong binary");
    assertThat(Footfall.output("pgo", recording, "--binary", saved, "--format", "llvm-text"))
        .contains("first:");
  }

  @Test
  void aStrippedProgramWithNoIdMatchesTheOneItWasMadeFrom() throws IOException {
    Path whole = program("whole", "first", NO_ID);
    Run.output(directory, Tools.require("strip"), whole, "-o", "work");
    Path recording = record(directory, "./work");
    assertThat(Footfall.attempt("report", recording).err())
        .hasLineCount(1)
        .contains("it is stripped");
    Files.copy(whole, Files.createDirectory(directory.resolve("symbols")).resolve("work"));
    assertThat(Footfall.output("report", recording, "--symbol-dir", directory.resolve("symbols")))
        .contains("first");
    assertThat(Footfall.output("pgo", recording, "--binary", whole, "--format", "llvm-text"))
        .contains("first:");
  }

  @Test
  void aProgramThatWasRebuiltAfterPerfRecordedItIsRefused() throws IOException {
    Path program = program("work", "first", NO_ID);
    Path recording = Perf.record(directory.resolve("perf.data"), "-e", "cpu-clock:u", program);
    Files.setLastModifiedTime(recording, FileTime.from(Instant.now().minusSeconds(10)));
    Run run = Footfall.attempt("report", recording);
    assertThat(run.out()).doesNotContain("first");
    assertThat(run.err()).contains("has been written since the recording");
    assertThat(Footfall.output("report", recording, "--symbol-dir", directory)).contains("first");
  }

  @ParameterizedTest
  @ValueSource(strings = {WITH_ID, NO_ID})
  void aContainersDebugFileIsKeptToo(String id) throws IOException {
    assumeNamespaces();
    Files.createDirectory(directory.resolve("app"));
    program("a", "first", id);
    Run.output(directory, Tools.require("objcopy"), "--only-keep-debug", "a", "symbols");
    Run.output(directory, "objcopy", "--strip-all", "--add-gnu-debuglink=symbols", "a");
    String script = contained("a", 300).replace("; exec", "; mv symbols app; exec");
    assertHot(record(directory, script), "first");
  }

  @Test
  void theVdsoComesFromTheRecording() {
    IdentityPrograms.loader(directory);
    Path recording = record(directory, "./loader 200 clock");
    MappingNotes notes = new MappingNotes(PerfData.open(recording, new Diagnostics()));
    assertThat(notes.vdsoAt(1L << 40).buildId()).isEqualTo(Vdso.own().buildId());
    assertThat(Footfall.output("report", recording)).contains("[vdso]");
    assertThat(Footfall.attempt("report", recording).err()).doesNotContain("--symbol-dir");
  }

  @Test
  void perfFindsWhatWeKept() {
    program("work", "first", WITH_ID);
    Path recording = record(directory, "./work; rm work");
    // perf sets this variable for its children, and itself takes only the option.
    String cache = System.getenv("PERF_BUILDID_DIR");
    List<String> option = cache == null ? List.of() : List.of("--buildid-dir", cache);
    Run run =
        Run.attempt(directory, Tools.require("perf"), option, "report", "--stdio", "-i", recording);
    assertThat(run.out()).contains("first");
    assertThat(run.err()).isEmpty();
  }
}

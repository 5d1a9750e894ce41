package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No output destroys a file that matters, or gives a secret away. */
class UserFilesTest {
  private static final String BUSY = "i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done";

  @TempDir Path directory;
  private Path recording;
  private Path program;

  @BeforeEach
  void copyTheExample() throws IOException {
    recording = Project.copyOfExample(directory).resolve("perf.data");
    program = directory.resolve("wordcount");
  }

  @Test
  void noCommandOverwritesARecordingOrAProgram() throws IOException {
    Path other = Files.copy(recording, directory.resolve("other.data"));
    Path script = Files.writeString(directory.resolve("script"), "#!/bin/sh\n");
    List<Object> symbols = List.of("--symbol-dir", directory);
    for (Path precious : List.of(other, program, script)) {
      assertSpared(precious, "report", recording, symbols, "-o", precious);
      assertSpared(precious, "info", recording, "-o", precious);
      assertSpared(precious, "script", recording, symbols, "-o", precious);
      assertSpared(precious, "annotate", recording, symbols, "-o", precious);
      assertSpared(precious, "diff", recording, recording, symbols, "-o", precious);
      assertSpared(precious, "inspect", program, "main", "-o", precious);
      assertSpared(precious, "pack", recording, symbols, "-o", precious);
      assertSpared(precious, "pgo", recording, "--binary", program, "-o", precious);
      assertSpared(precious, "profile", "-o", precious, "--", "true");
    }
    assertSpared(program, "record", "-o", program, "--", "true");
    assertSpared(program, "profile", "--keep", program, "-o", "/dev/null", "--", "true");
  }

  @Test
  void compressedRecordingsAndThoseOfOtherToolsAreSpared() throws IOException {
    Run.output(directory, Tools.require("gzip"), "-k", recording);
    Path jfr = directory.resolve("java.jfr");
    try (jdk.jfr.Recording empty = new jdk.jfr.Recording()) {
      empty.start();
      empty.dump(jfr);
    }
    for (Path precious : List.of(directory.resolve("perf.data.gz"), jfr)) {
      assertSpared(precious, "report", recording, "-o", precious);
    }
  }

  @Test
  void anInputIsSparedUnderAnySpelling() throws IOException {
    Path folded = Files.writeString(directory.resolve("in.folded"), "main;work 3\n");
    Path linkedDirectory = Files.createSymbolicLink(directory.resolve("here"), directory);
    for (Path spelling :
        List.of(
            directory.resolve("./in.folded"),
            linkedDirectory.resolve("in.folded"),
            Files.createSymbolicLink(directory.resolve("soft"), folded),
            Files.createLink(directory.resolve("hard"), folded),
            Path.of("/proc/self/root" + folded))) {
      assertSpared(folded, "report", folded, "-o", spelling);
    }
    Run piped = shell("\"$@\" report - -o in.folded <in.folded");

    assertThat(piped.err()).contains("in.folded: is an input");
    assertThat(folded).hasContent("main;work 3");
  }

  @Test
  void aFileThatAnOptionNamesOrThatIsReadOnTheWayIsSpared() throws IOException {
    Path symbols = Files.writeString(directory.resolve("syms"), "ffffffff81000000 T _text\n");
    Path map = Files.writeString(directory.resolve("perf-1.map"), "1000 10 code\n");
    assertSpared(symbols, "report", recording, "--kallsyms", symbols, "-o", symbols);
    assertSpared(map, "report", recording, "--jit", map, "-o", map);

    Path source = Files.writeString(directory.resolve("a.c"), "int main(void) { return 0; }\n");
    Run.output(directory, Tools.require("gcc"), "-g", "a.c", "-o", "a");
    assertSpared(source, "inspect", directory.resolve("a"), "main", "-o", source);
  }

  @Test
  void whatTheCommandIsGivenIsSpared() throws IOException {
    Path script = Files.writeString(directory.resolve("job.sh"), "true\n");
    for (String command : List.of("record", "profile")) {
      assertSpared(script, command, "-o", script, "--", "sh", script);
      assertSpared(script, command, "-o", script, "--", "true", "--rules=" + script);
      assertSpared(script, command, "-o", script, "--", "sh", "-c", "sh <" + script);
    }
    assertSpared(script, "pgo", "--binary", program, "-o", script, "--", "sh", script);

    Path inTheWay = Files.writeString(directory.resolve("perf.data.old"), "true\n");
    assertSpared(inTheWay, "record", "-o", recording, "--", "sh", inTheWay);
  }

  @Test
  void theReportAndTheKeptRecordingCannotBeOneFile() {
    Path both = directory.resolve("both");
    Run run =
        Footfall.attempt("profile", "-o", both, "--keep", directory.resolve("./both"), "true");

    assertThat(run.status()).isEqualTo(1);
    assertThat(both).doesNotExist();
  }

  @Test
  void anEarlierResultOfTheSameKindIsReplaced() throws IOException {
    Path report = Files.writeString(directory.resolve("out.folded"), "older 1\n");
    Path pack = directory.resolve("out.pack");
    for (Path spelling : List.of(report, Path.of("/proc/self/root" + report))) {
      Footfall.output("report", recording, "--symbol-dir", directory, "-o", spelling);
      Footfall.output("pack", recording, "--symbol-dir", directory, "-o", pack);

      assertThat(report)
          .hasContent(
              Footfall.output("report", recording, "--symbol-dir", directory, "--format=folded"));
    }
  }

  @Test
  void theLibraryHasTheSameCare() throws IOException {
    Path folded = Files.writeString(directory.resolve("in.folded"), "main;work 3\n");
    Profile profile = Profile.read(folded);
    for (Path precious : List.of(folded, recording, program)) {
      assertThatThrownBy(() -> profile.write(ProfileFormat.HTML, precious))
          .isInstanceOf(FootfallException.class)
          .hasMessageContaining("would be overwritten");
    }
    assertThatThrownBy(() -> new ProfileRecorder().launch(List.of("cat", "" + folded), folded))
        .hasMessageContaining("would be overwritten");
  }

  @Test
  void aFailedRunLeavesTheLastGoodReport() throws IOException {
    Tools.assumeRecording();
    Path report = directory.resolve("p.folded");
    Footfall.output("profile", "-o", report, "--", "sh", "-c", BUSY);
    String good = Files.readString(report);

    for (String failure : List.of("exit 3", "kill -SEGV $$")) {
      Run run = Footfall.attempt("profile", "-o", report, "sh", "-c", BUSY + ";" + failure);

      assertThat(run.status()).isIn(3, 139);
      assertThat(run.err()).contains("is left as it was", "failed-p.folded");
      assertThat(report).hasContent(good);
      assertThat(directory.resolve("failed-p.folded")).isNotEmptyFile();
    }
    Footfall.attempt("profile", "-o", report, "--", "sh", "-c", "kill -TERM $$");
    assertThat(Files.readString(report)).as("a request to end is no failure").isNotEqualTo(good);
  }

  @Test
  void failedRunsLeaveTheLastGoodRecording() throws IOException {
    Tools.assumeRecording();
    byte[] good = Files.readAllBytes(recording);
    for (int run = 0; run < 3; run++) {
      assertThat(Footfall.attempt("record", "-o", recording, "false").status()).isEqualTo(1);
    }
    Footfall.output("info", "--strict", recording);
    assertThat(directory.resolve("perf.data.old")).hasBinaryContent(good);

    Run.output(directory, Tools.require("perf"), "evlist", "-i", recording);
  }

  @Test
  void pgoEndsWithTheStatusOfACommandThatFailed() throws IOException {
    Tools.assumeRecording();
    Path profile = Files.writeString(directory.resolve("app.prof"), "good");
    Run run = shell("\"$@\" pgo --binary wordcount -o app.prof -- sh -c 'exit 7'");

    assertThat(run.status()).isEqualTo(7);
    assertThat(run.err()).contains("the command failed with status 7");
    assertThat(profile).hasContent("good");
  }

  @Test
  void standardOutputIsTheCommandsAlone() {
    Tools.assumeRecording();
    Run run = shell("\"$@\" profile -- sh -c '" + BUSY + "; echo data'");

    assertThat(run.out()).isEqualTo("data\n");
    assertThat(run.err()).contains("%", "wrote profile.html");
  }

  @Test
  void whatHoldsMemoryIsItsOwnersAlone() throws IOException {
    Tools.assumeRecording();
    Run run =
        shell(
            "umask 0; touch empty.data old.pack; \"$@\" record -o empty.data -- true &&"
                + " \"$@\" pack -o new.pack && \"$@\" pack -o old.pack &&"
                + " \"$@\" pack -o - >redirected.pack");

    assertThat(run.status()).as(run.err()).isZero();
    for (String name : List.of("empty.data", "new.pack", "old.pack", "redirected.pack")) {
      assertThat(Files.getPosixFilePermissions(directory.resolve(name)))
          .as(name)
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void reportsHoldArgumentsOnlyOnRequest() {
    Tools.assumeRecording();
    List<String> command = List.of("--", "sh", "-c", ": hunter2; " + BUSY);
    for (String format : List.of("firefox", "top")) {
      List<String> profile = List.of("profile", "-o", "-", "--format", format);

      assertThat(Footfall.output(profile, command)).contains("sh").doesNotContain("hunter2");
      assertThat(Footfall.output(profile, "--show-arguments", command)).contains("hunter2");
    }
  }

  private Run shell(String script) {
    return Run.attempt(directory, "sh", "-c", script, "sh", Footfall.process());
  }

  private static void assertSpared(Path file, Object... arguments) throws IOException {
    byte[] before = Files.readAllBytes(file);
    Run run = Footfall.attempt(arguments);

    assertThat(run.err()).as("%s", Run.words(arguments)).contains("would be overwritten");
    assertThat(run.status()).isEqualTo(1);
    assertThat(file).hasBinaryContent(before);
  }
}

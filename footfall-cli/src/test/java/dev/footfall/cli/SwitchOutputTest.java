package dev.footfall.cli;

import static dev.footfall.cli.Service.finishedFiles;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import dev.footfall.profiles.RecordingSession;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SwitchOutputTest {
  @TempDir static Path built;
  @TempDir Path directory;
  private static Path life;

  @BeforeAll
  static void build() {
    Tools.assumeRecording();
    life = Service.buildLife(built);
  }

  @Test
  void noSampleIsLostOrDoubledAtASeam() throws Exception {
    long faults;
    try (Service service =
        record("-e", "page-faults:u", "-c", 1, "--switch-output", "4K", life, 1)) {
      Waiting.until(() -> finishedFiles(directory).size() >= 5);
      faults = Long.parseLong(service.end());
      assertThat(service.process.exitValue()).as(service.errors()).isZero();
    }

    List<Path> files = finishedFiles(directory);
    assertThat(directory.toFile().list()).hasSameSizeAs(files);
    assertThat(Footfall.leaves(files)).containsEntry("touch", faults);
    assertThat(
            files.stream()
                .mapToLong(file -> Perf.samplesBy("sym", file).getOrDefault("[.] touch", 0L))
                .sum())
        .isEqualTo(faults);
  }

  @Test
  void theFilesTogetherAreOneTimelineEvenIfTheLastIsUnfinished() throws Exception {
    try (Service service = record("--switch-output", "3K", life, 7)) {
      Waiting.until(() -> finishedFiles(directory).size() >= 4);
      service.process.destroyForcibly().waitFor();
    }
    List<Path> files =
        Stream.of(directory.toFile().listFiles((_, name) -> name.startsWith("perf")))
            .map(File::toPath)
            .toList();
    long[] times =
        files.stream()
            .flatMap(file -> Footfall.output("script", file, "-F", "time", "--ns").lines())
            .mapToLong(line -> Long.parseLong(line.replaceAll("[^0-9]", "")))
            .sorted()
            .toArray();
    long middle = times[0] + (times[times.length - 1] - times[0] + 1) / 2;

    assertThat(
            Footfall.leaves(files, "--time", "0%-50%").values().stream()
                .mapToLong(count -> count)
                .sum())
        .isEqualTo(LongStream.of(times).filter(time -> time <= middle).count());
    assertThat(
            Footfall.attempt("report", files)
                .err()
                .lines()
                .map(line -> line.replaceAll("[0-9,.]", "")))
        .doesNotHaveDuplicates();
  }

  @Test
  void eachFileNamesWhatWasMappedLongBeforeItEvenWithNoBuildIdAndNoFile() throws Exception {
    Path program =
        Service.buildLife(Files.createDirectory(directory.resolve("gone")), "-Wl,--build-id=none");
    try (Service service = record("-F", 4000, "--switch-output", "6K", program, 2)) {
      Waiting.until(() -> finishedFiles(directory).size() >= 6);
      service.end();
    }
    Files.delete(program);

    for (Path file : finishedFiles(directory).subList(1, 5)) {
      assertThat(Footfall.folded(file).keySet())
          .anyMatch(stack -> stack.matches("orphan;.*in_orphan"))
          .anyMatch(stack -> stack.matches("life;.*in_main"))
          .allMatch(stack -> stack.matches("(life|orphan);.*"));
      assertThat(Footfall.attempt("report", file).err()).doesNotContain(program.toString());
    }
  }

  @Test
  void onlyTheRecordingsOwnOldestFilesAreRemoved() throws Exception {
    Path older = Files.writeString(directory.resolve("perf.data.1999010100000000"), "another's");
    Set<Path> seen = new HashSet<>();
    RecordingResult result;
    ProfileRecorder recorder =
        new ProfileRecorder().switchOutput(Duration.ofMillis(150)).switchMaxFiles(2);
    try (Service service = new Service(directory, life, 3);
        RecordingSession session = recorder.attach(service.pid, directory.resolve("perf.data"))) {
      Waiting.until(() -> {
        seen.addAll(finishedFiles(directory));
        return seen.size() >= 5;
      });
      result = session.stop();
    }

    assertThat(result.files()).hasSize(2).isEqualTo(finishedFiles(directory));
    assertThat(Profile.read(result.files().getFirst()).samples()).isLessThan(result.samples());
    assertThat(older).hasContent("another's");
  }

  @Test
  void laterFilesNameCodeThatNodeCompiledAtItsStart() throws Exception {
    Path script = Project.fixture("record/steady.js");
    try (Service service = record("--switch-output", "1s", Tools.require("node"), script)) {
      Waiting.until(() -> finishedFiles(directory).size() >= 3);
      service.end();
    }

    Path third = finishedFiles(directory).get(2);
    assertThat(Footfall.leaves(third).keySet()).anyMatch(name -> name.contains("steady"));
    assertThat(Footfall.attempt("report", third).err()).doesNotContain("missing", "jit-");
  }

  @Test
  void laterFilesNameTheJavaMethodsThatEarlierOnesHad() throws Exception {
    Path java = Tools.jdk(25).resolve("bin/java");
    try (Service service = new Service(directory, java, Project.fixture("record/Steady.java"));
        RecordingSession _ =
            new ProfileRecorder()
                .switchOutput(Duration.ofMillis(700))
                .attach(service.pid, directory.resolve("perf.data"))) {
      Waiting.until(() -> finishedFiles(directory).size() >= 4);
    }

    for (Path file : finishedFiles(directory).subList(2, 4)) {
      assertThat(Footfall.folded(file).keySet())
          .anyMatch(stack -> stack.matches(".*Steady.main.*Steady.steady.*"));
      assertThat(Footfall.attempt("report", file).err()).doesNotContain("unnamed");
    }
  }

  @Test
  void laterFilesSayWhyAJvmCouldNotBeRead() throws Exception {
    Path notHotSpot =
        Files.copy(Tools.jdk(25).resolve("lib/libsyslookup.so"), directory.resolve("libjvm.so"));
    try (Service service = new Service(directory, "env", "LD_PRELOAD=" + notHotSpot, life, 4);
        RecordingSession _ =
            new ProfileRecorder()
                .switchOutput(Duration.ofMillis(200))
                .attach(service.pid, directory.resolve("perf.data"))) {
      Waiting.until(() -> finishedFiles(directory).size() >= 4);

      for (Path file : finishedFiles(directory).subList(0, 4)) {
        assertThat(Footfall.attempt("report", file).err())
            .contains("process " + service.pid + " runs a JVM that is not HotSpot");
      }
    }
  }

  @Test
  void aCopyWithoutCompressionHasTheSameSamples() {
    Path packed = directory.resolve("packed.data");
    Path plain = directory.resolve("plain.data");
    Footfall.output(
        "record", "-o", packed, "-z", "sh", "-c", "sleep 0.5 | \"$0\" 8 >/dev/null", life);
    Footfall.output("pack", packed, "--uncompress", "-o", plain);

    assertThat(PerfData.open(packed, new Diagnostics()).census().records())
        .containsKey(RecordType.COMPRESSED);
    assertThat(PerfData.open(plain, new Diagnostics()).census().records())
        .doesNotContainKey(RecordType.COMPRESSED);
    assertThat(Footfall.folded(plain)).isNotEmpty().isEqualTo(Footfall.folded(packed));
    assertThat(Perf.samplesBy("sym", plain)).isEqualTo(Perf.samplesBy("sym", packed));
  }

  @Test
  void aRecordingOfSeveralProcessesLastsUntilTheLastHasEnded() throws Exception {
    Path file = directory.resolve("perf.data");
    try (Service first = new Service(directory, life, 4);
        Service second = new Service(directory, life, 5)) {
      List<String> command =
          Run.words(
              Footfall.process(), "record", "-z0", "-o", file, "-p", first.pid + "," + second.pid);
      Process recorder = new ProcessBuilder(command).start();
      try {
        Waiting.until(() -> file.toFile().length() > 50_000);
        first.end();
        long size = file.toFile().length();
        Waiting.until(() -> file.toFile().length() > size + 30_000 || !recorder.isAlive());
        assertThat(recorder.isAlive()).isTrue();
        second.end();
        assertThat(recorder.waitFor()).isZero();
      } finally {
        recorder.destroyForcibly();
      }
      for (Service service : List.of(first, second)) {
        assertThat(Footfall.leaves(file, "--pid", service.pid)).containsKey("in_main");
      }
    }
  }

  @Test
  void aStreamIsReadByPerfAndHasNothingOfTheCommandsOutput() throws IOException {
    String script =
        "\"$@\" record -o - -- sh -c 'echo words; sleep 1 | \"$0\" 6' " + life + " > stream";
    Run run = Run.attempt(directory, "sh", "-c", script, "sh", Footfall.process());

    assertThat(run.err()).startsWith("words\n").contains("to standard output");
    Map<String, Long> ours = Footfall.leaves(directory.resolve("stream"));
    String listing =
        Run.output(
            directory,
            "sh",
            "-c",
            "cat stream | \"$0\" script -i - -G -F event,ip,sym",
            Tools.require("perf"));
    assertThat(listing.lines())
        .hasSize((int) ours.values().stream().mapToLong(count -> count).sum())
        .filteredOn(line -> line.matches(" *cpu-clock.* in_main"))
        .hasSize(ours.get("in_main").intValue());
  }

  @Test
  void wrongUsageIsRefused() {
    for (String options :
        List.of(
            "--switch-output 10",
            "--switch-output 0s",
            "--switch-output 1k",
            "--switch-output 999999999999G",
            "--switch-max-files 2",
            "-z23",
            "-p 1,0")) {
      Run run =
          Footfall.attempt(
              "record",
              "-o",
              directory.resolve("x"),
              List.of(options.split(" ")),
              options.startsWith("-p") ? List.of() : "true");
      assertThat(run.status()).as(options).isEqualTo(2);
    }
    assertThat(directory).isEmptyDirectory();
  }

  private Service record(Object... arguments) throws IOException {
    return new Service(directory, Footfall.process(), "record", List.of(arguments));
  }
}

package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackTest {
  private static final String COMPILE =
      "gcc -O2 -fno-omit-frame-pointer -DROUNDS=10000 work.c -o work ";

  @TempDir Path directory;

  private String shell(String script) {
    return Run.output(directory, "sh", "-ec", script, "sh", Footfall.process());
  }

  /** Builds in a directory of its own, which can then be deleted. */
  private Path build(String script) {
    build("report/work.c", script);
    return directory.resolve("build/work");
  }

  private void build(String fixture, String script) {
    Tools.require("gcc");
    String whole = "mkdir -p build; cd build; cp \"$0\" .; " + script;
    Run.output(directory, "sh", "-ec", whole, Project.fixture(fixture));
  }

  private Path pack(Object input, String name) {
    Footfall.output("pack", input, "-o", directory.resolve(name));
    return directory.resolve(name);
  }

  private Path examplePack() {
    return pack(Example.INPUT, "example.pack");
  }

  /** Unpacks the example's pack with tar, changes it, and packs it again. */
  private Path altered(String change) {
    examplePack();
    Tools.require("zstd");
    shell(
        "mkdir x; cd x; tar xf ../example.pack; "
            + change
            + "; tar -P -cf ../altered.pack footfall-pack.json files/*");
    return directory.resolve("altered.pack");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-g",
        "-g -Wl,--build-id=none",
        "-g -gsplit-dwarf",
        "-g -gdwarf-4 -gsplit-dwarf; dwp -e work; rm *.dwo",
        "-g; objcopy --only-keep-debug work w.dbg; objcopy -S --add-gnu-debuglink=w.dbg work",
        "-g; cp work twin; dwz -m $PWD/shared.debug work twin"
      })
  void theReportIsTheSameOnceTheBinariesAreGone(String recipe) {
    Stream.of("dwp", "dwz", "objcopy").filter(recipe::contains).forEach(Tools::require);
    Path program = build(COMPILE + recipe);
    Path data =
        Perf.record(directory.resolve("perf.data"), "--call-graph", "dwarf", "-F", 1000, program);
    Map<String, Long> before = Footfall.folded(data, "--lines");
    String script = Footfall.output("script", data);
    Path pack = pack(data, "pack");
    shell("rm -r build perf.data");

    assertThat(before.keySet()).anyMatch(stack -> stack.matches(".*;step [^;]*_\\[i\\];churn.*"));
    assertThat(Footfall.folded(pack, "--lines", "--strict")).isEqualTo(before);
    assertThat(Footfall.output("script", pack)).isEqualTo(script);
    assertThat(Footfall.output("annotate", pack, "churn")).contains("ret");
    assertThat(Footfall.folded(pack(pack, "again"), "--lines")).isEqualTo(before);
  }

  @Test
  void jitDumpsTravelAndLocalOnesAreNotTakenForThem() throws IOException {
    build("jit/reuse.c", "gcc reuse.c -o reuse");
    Path data = Perf.record(directory.resolve("build/perf.data"), "-k", "mono", "./reuse");
    String pid = Footfall.output("script", data, "-F", "pid").strip().split("\\s+", 2)[0];
    Path map = Path.of("/tmp/perf-" + pid + ".map");
    Map<String, Long> before = Footfall.folded(data);
    Path pack = pack(data, "pack");
    shell("rm -r build");
    try {
      Files.writeString(map, "1000 7fffffffffff stranger\n");
      assertThat(before.keySet()).anyMatch(stack -> stack.endsWith("first_[j]"));
      assertThat(Footfall.folded(pack)).isEqualTo(before);
    } finally {
      Files.delete(map);
    }
  }

  @Test
  void aDirectoryAndAPipeCanBePacked() {
    Path program = build(COMPILE + "-g");
    Path data = Perf.record(directory.resolve("parts"), "--threads", "-g", program);
    Map<String, Long> before = Footfall.folded(data);
    Path pack = pack(data, "pack");
    shell(
        "perf record -N -q -e cpu-clock -o - build/work | \"$@\" pack - -o - > piped; rm -r build parts");

    assertThat(Footfall.folded(pack, "--strict")).isEqualTo(before);
    assertThat(shell("cat piped | \"$@\" report -")).contains("churn");
  }

  @Test
  void twoPacksKeepTheirOwnFilesOfOneName() {
    Path first = packWithoutBuildId("first");
    Path second = packWithoutBuildId("second");

    Map<String, Long> both = Footfall.leaves(first, second, "--no-inline");
    assertThat(both.get("first"))
        .isEqualTo(Footfall.leaves(first, "--no-inline").get("first"))
        .isPositive();
    assertThat(both.get("second")).isPositive();
    assertThat(Footfall.leaves(first, second, first, "--no-inline"))
        .containsEntry("first", 2 * both.get("first"))
        .containsEntry("second", both.get("second"));
  }

  private Path packWithoutBuildId(String function) {
    Path program = build(COMPILE + "-Wl,--build-id=none -Dchurn=" + function);
    return pack(Perf.record(directory.resolve("perf.data"), program), function);
  }

  @Test
  void aLocalFileDoesNotStandInForOneThatWasNotPacked() {
    Path program = build(COMPILE + "-Wl,--build-id=none");
    Path data = Perf.record(directory.resolve("perf.data"), program);
    shell("rm build/work");
    Path pack = directory.resolve("pack");
    assertThat(Footfall.attempt("pack", data, "-o", pack).err()).contains("work: not packed");
    build(COMPILE + "-Wl,--build-id=none");

    Run report = Footfall.attempt("report", pack);
    assertThat(report.out()).doesNotContain("churn");
    assertThat(report.err()).contains("not found in " + pack);
  }

  @Test
  void tarAndZstdGiveTheOriginalFilesBack() {
    Path repacked = altered("zstd -qd --rm files/*; sed -i 's/\\.zst\"/\"/g' footfall-pack.json");
    assertThat(directory.resolve("x/files/0-perf.data")).hasSameBinaryContentAs(Example.RECORDING);
    assertThat(Footfall.folded(repacked)).isEqualTo(Footfall.folded(Example.INPUT));
    assertThat(pack(List.of(Example.INPUT, "--threads", 1), "serial"))
        .hasSameBinaryContentAs(directory.resolve("example.pack"));
  }

  @Test
  void noNameInAPackIsEverWrittenToAndNothingIsLeftBehind() throws IOException {
    examplePack();
    shell(
        """
        mkdir x temporary here; cd x; tar xf ../example.pack
        sed -i 's#"files/#"../escaped/#g; s#"name":"[^"]*/#"name":"../escaped/#g' footfall-pack.json
        tar -P --transform 's#^files#../escaped#' -cf ../here/hostile footfall-pack.json files/*
        """);
    assertThat(shell("cd here; TMPDIR=../temporary \"$@\" report hostile")).contains("main");
    assertThat(directory.resolve("escaped")).doesNotExist();
    assertThat(directory.resolve("temporary")).isEmptyDirectory();
    try (Stream<Path> files = Files.list(directory.resolve("here"))) {
      assertThat(files).hasSize(1);
    }
  }

  @Test
  void aMemberThatExpandsWithoutBoundIsRefused() {
    Path bomb = altered("head -c 200000000 /dev/zero | zstd -q > $(ls files/*wordcount*)");
    Run run = Footfall.attempt("report", bomb);
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("expands more than 1000 times");
    assertThat(Footfall.attempt("report", bomb, "--strict").status()).isEqualTo(1);
  }

  @Test
  void aNewerVersionIsRefusedByName() {
    Path newer = altered("sed -i 's/\"version\":1/\"version\":2/' footfall-pack.json");
    assertThat(Footfall.attempt("info", newer).err()).contains("version 2", "use a newer one");
  }

  @Test
  void aPackThatIsCutShortStillGivesItsRecording() throws IOException {
    byte[] whole = Files.readAllBytes(examplePack());
    int second = new String(whole, ISO_8859_1).lastIndexOf("files/1-");
    Path cut = Files.write(directory.resolve("cut"), Arrays.copyOf(whole, second));
    Run run = Footfall.attempt("info", cut, "--json");
    assertThat(JsonText.parse(run.out()).get("samples").number()).isEqualTo(Example.SAMPLES);
    assertThat(run.err()).contains("cut short");
  }

  @Test
  void damageAnywhereIsExplained() throws IOException {
    byte[] whole = Files.readAllBytes(examplePack());
    Random random = new Random(10);
    for (int i = 0; i < 120; i++) {
      int reach = i % 2 == 0 ? 2500 : Math.min(whole.length, 60_000);
      byte[] bytes = Arrays.copyOf(whole, i % 5 == 0 ? 600 + random.nextInt(reach) : whole.length);
      bytes[random.nextInt(Math.min(bytes.length, reach))] =
          "{}[]\",:0\0\377".getBytes(UTF_8)[random.nextInt(10)];
      Run run = Footfall.attempt("info", Files.write(directory.resolve("damaged"), bytes));
      assertThat(run.err()).doesNotContain("internal error");
      assertThat(run.status()).isIn(0, 1);
    }
  }
}

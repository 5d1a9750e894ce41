package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people have them: compressed, from other tools, or of a kind that is not read. */
class InputKindsTest {
  @TempDir Path directory;

  private Path file(byte[] content) throws IOException {
    return Files.write(Files.createTempFile(directory, "input", ""), content);
  }

  private Path file(String text) throws IOException {
    return file(text.getBytes(UTF_8));
  }

  private Path compressed(String tool, Path plain) throws IOException {
    Path packed = Files.createTempFile(directory, "packed", "");
    Run.output(
        directory, "sh", "-c", "\"$0\" -1c < \"$1\" > \"$2\"", Tools.require(tool), plain, packed);
    return packed;
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd", "xz"})
  void everyCommandTakesItsInputCompressed(String tool) throws IOException {
    Path recording = compressed(tool, Example.RECORDING);
    Path branches = Example.DIRECTORY.resolve("branches.txt");
    List<Object> symbols = List.of("--symbol-dir", Example.DIRECTORY);
    List<Object> pgo = List.of("pgo", "--binary", Example.BINARY, "--format=text", "-o", "-");

    assertThat(Footfall.folded(recording, symbols)).isEqualTo(Footfall.folded(Example.INPUT));
    assertThat(Footfall.output("script", recording, symbols))
        .isEqualTo(Footfall.output("script", Example.INPUT));
    assertThat(Footfall.output("annotate", recording, symbols)).contains("compare_letters");
    assertThat(Footfall.output("inspect", compressed(tool, Example.BINARY))).contains("insert");
    assertThat(Footfall.output(pgo, compressed(tool, branches)))
        .isEqualTo(Footfall.output(pgo, branches));

    byte[] whole = Files.readAllBytes(recording);
    Run cut = Footfall.attempt("report", file(Arrays.copyOf(whole, whole.length * 3 / 4)), symbols);
    assertThat(cut.err()).contains("the " + tool + " data is damaged or cut short");
  }

  @Test
  void aCommandSaysWhatAnInputIsThatItCannotUse() throws IOException {
    Path folded = file("app;main 1\n");

    for (String command : List.of("script", "annotate", "info", "inspect", "trace")) {
      assertThat(Footfall.attempt(command, folded).err()).contains("it is a file of folded stacks");
    }
    assertThat(Footfall.attempt("pgo", folded, "--binary", Example.BINARY, "-o", "-").err())
        .contains("it is a file of folded stacks");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "events: Ir\\nfn=main\\n16 20\\n | Callgrind",
        "heap profile: 1: 8 [1: 8] @ heap/2\\n1: 8 [1: 8] @ 0x10 0x20\\n | pprof's legacy format",
        "\\n      libc.so.1`read+0x15\\n      a.out`main+0x20\\n                7\\n | DTrace",
        "# tracer: nop\\n  sh-7  [001] d..2  123.456789: sched_switch: x=1\\n | ftrace",
        "{\"head\":{\"callFrame\":{},\"selfSize\":0}} | a V8 heap profile",
        "{\"traceEvents\":[{\"ph\":\"X\"}]} | Chrome's JSON",
        "main:100:3\\n 1: 10\\n 2: 20\\n | LLVM",
        "Errors in week 12\\nin total 14\\nat most 3\\n | not a perf.data",
        "parse the rows of it       Main                        12\\n | not a perf.data"
      })
  void aTextOfAnotherKindIsRefusedWithWhatItSeemsToBe(String text, String kind) throws IOException {
    Run run = Footfall.attempt("report", file(text.replace("\\n", "\n")));

    assertThat(run.status()).isOne();
    assertThat(run.err()).hasLineCount(1).contains(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "main;parse 30\nmain;emit 10\nworker;parse 5\nmain 7\n",
        "java/lang/Thread.run;Cart.total 3\n",
        "libc.so.1`_lwp_start;app`work 3\n",
        "<module> (app.py:9);total (app.py:3) 3\n",
        "start_thread;work 3\n_start;main 1\n",
        "serve;route;parse 3\nserve;route;emit 1\n"
      })
  void aFirstFieldThatIsAFunctionStaysOne(String text) throws IOException {
    String root = text.split(";| \\(", -1)[0];

    assertThat(Footfall.folded(file(text), "--focus", "^" + Pattern.quote(root) + "$"))
        .isNotEmpty();
    assertThat(Footfall.attempt("report", file(text), "--comm", root).err())
        .contains("no thread names");
  }

  @ParameterizedTest
  @ValueSource(strings = {"app;_start;main 3\n", "app;[libc.so.6];f 3\n", "app;f 3\ndb;g 1\n"})
  void aFirstFieldThatIsAThreadStaysOne(String text) throws IOException {
    assertThat(Footfall.folded(file(text), "--comm", "app").values()).containsExactly(3L);
    assertThat(Footfall.output("report", file(text))).doesNotContain("app");
  }

  @Test
  void fractionsKeepTheirShares() throws IOException {
    String top = Footfall.output("report", file("a;main;f 0.4\na;main;g 3e-1\na;main;io 1.3\n"));

    assertThat(top).containsPattern("65.00%.* io .*\n20.00%.* f .*\n15.00%.* g ");
  }

  @Test
  void differentialStacksGiveTheirLaterWeights() throws IOException {
    assertThat(Footfall.folded(file("a;main;f 3 5\na;main;g 4 0\na;main;h 0 2\n")))
        .containsOnly(entry("a;main;f", 5L), entry("a;main;h", 2L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\t          ", "                  ", "    ", ""})
  void framesMayHaveLostTheirTab(String indent) throws IOException {
    String sample =
        "shop 4101 cycles:\n%s401189 price (/opt/shop)\n%<s401230 main (/opt/shop)\n\n"
            .formatted(indent);

    assertThat(Footfall.folded(file(sample.repeat(2)), "--strict"))
        .containsOnly(entry("shop;main;price", 2L));
  }

  @Test
  void aPhysicalAddressAfterAChainIsNoFrame() throws IOException {
    String sample =
        "\n\t            1189 price\n\t            1230 main\n               0 N/A 4K\n";

    assertThat(Footfall.folded(file(sample.repeat(2)), "--strict"))
        .containsOnly(entry("main;price", 2L));
  }

  @Test
  void arrowsPartInlinedMethodsOnlyInAPerfMap() throws IOException {
    Path text =
        file(
            """
            java  4101  100.000100: cpu-clock:
            \t  1000 a->b (/lib/x.so)
            \t7f1010 LCart;::total->LItem;::price+0x10 (/tmp/perf-4101.map)
            \t7f2020 Ptr::operator->() (/tmp/perf-4101.map)
            """);

    assertThat(Footfall.folded(text))
        .containsOnlyKeys("java;Ptr::operator->()_[j];LCart:::total_[j];LItem:::price_[i];a->b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGperftoolsProfileIsNamedFromItsMappings(boolean wide) throws IOException {
    ByteSink profile = new ByteSink();
    for (long word : new long[] {0, 3, 0, 10_000, 0, 5, 2, 0x401151, 0x401010, 0, 1, 0}) {
      profile = wide ? profile.u64(word) : profile.u32(word);
    }
    profile.bytes(("00401000-00402000 r-xp 00001000 00:00 0 " + Example.BINARY).getBytes(UTF_8));
    Path file = file(profile.toArray());

    assertThat(Footfall.folded(file, "--no-inline"))
        .containsOnly(entry("wordcount;main;insert", 5L));
    assertThat(Footfall.output("report", file)).contains("5 samples of cpu, 0.050 s");
  }

  @Test
  void aTracepointIsNamedByItsFormatIfNothingElseNamesIt() throws IOException {
    String format = "name: sale\nID: 77\nformat:\n\nprint fmt: \"\"\n";
    byte[] tracing = TracingData.encode(4096, "", "", "shop", List.of(format));
    tracing = Arrays.copyOf(tracing, (tracing.length + 7) & -8);
    ByteSink pipe = new ByteSink().bytes("PERFILE2".getBytes(UTF_8)).u64(16);
    pipe.u32(/* attr */ 64).u16(0).u16(128).u32(2).u32(112).u64(77).u64(1).u64(/* ip */ 1);
    pipe.zeros(80).u64(1).u32(/* tracing data */ 66).u16(0).u16(12).u32(tracing.length);
    pipe.bytes(tracing).u32(/* sample */ 9).u16(2).u16(16).u64(0x1000);

    assertThat(Footfall.output("report", file(pipe.toArray()))).contains("1 sample of shop:sale");
  }

  @Test
  void aV8SampleLastsUntilTheNextInTime() throws IOException {
    Path profile =
        file(
            """
            {"nodes": [
              {"id": 1, "callFrame": {"functionName": "(root)", "url": ""}, "children": [2, 4]},
              {"id": 2, "callFrame": {"functionName": "", "url": "file:///a/app.js", "lineNumber": 0},
               "children": [3]},
              {"id": 3, "callFrame": {"functionName": "f", "url": "file:///a/app.js", "lineNumber": 6}},
              {"id": 4, "callFrame": {"functionName": "(idle)", "url": "", "lineNumber": -1}}],
             "startTime": 1000, "endTime": 2000,
             "samples": [3, 4, 2, 4], "timeDeltas": [10, 50, -20, 60]}
            """);

    assertThat(Footfall.output("report", profile, "--format=folded", "--lines"))
        .isEqualTo(
            """
            (anonymous) app.js:1 (/a/app.js:1)_[j] 20000
            (anonymous) app.js:1 (/a/app.js:1)_[j];f (/a/app.js:7)_[j] 30000
            (idle) 70000
            """);
  }

  @Test
  void anOlderV8ProfileNestsItsNodes() throws IOException {
    Path profile =
        file(
            """
            {"head": {"functionName": "(root)", "id": 1, "children": [
              {"functionName": "a", "id": 2, "children": [{"functionName": "b", "id": 3}]}]},
             "samples": [3, 3, 2], "timestamps": [10, 20, 30]}
            """);

    assertThat(Footfall.folded(profile)).containsOnly(entry("a_[j];b_[j]", 2L), entry("a_[j]", 1L));
  }

  @Test
  void nodesOwnProfileHasAllItsSamples() throws IOException {
    Path node = Tools.require("node");
    String program =
        "function spin() { for (const e = Date.now() + 200; Date.now() < e; ); } spin()";
    Run.output(directory, node, "--cpu-prof", "--cpu-prof-name=p", file(program));
    String count =
        Run.output(directory, node, "-p", "JSON.parse(fs.readFileSync('p')).samples.length")
            .strip();
    Path profile = directory.resolve("p");

    assertThat(Footfall.output("report", profile).replace(",", ""))
        .contains(count + " samples of cpu", "spin");
    assertThat(Footfall.output("diff", profile, profile, "--format=folded"))
        .containsPattern(";spin_\\[j] (\\d+) \\1\n");
    assertThat(Footfall.output("report", profile, "--format=html")).contains("<html");
  }
}

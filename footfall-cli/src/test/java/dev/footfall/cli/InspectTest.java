package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectTest {
  private static final String HOSTILE = "</svg><script>alert(1)</script>\"\\N&lt;";

  @TempDir static Path directory;
  private static Path branches;
  private static Path shop;

  @BeforeAll
  static void compile() {
    branches = directory.resolve("branches");
    shop = directory.resolve("shop");
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O2",
        "-g",
        Project.fixture("inspect/branches.c"),
        "-o",
        branches);
    Run.output(
        directory, Tools.require("g++"), "-O2", Project.fixture("inspect/pads.cpp"), "-o", shop);
  }

  @Test
  void theListHasTheFunctionsThatNmHas() {
    List<String> listed = new ArrayList<>();
    for (JsonText function :
        JsonText.parse(Footfall.output("inspect", branches, "--format", "json")).items()) {
      listed.add(
          "%016x %016x T %s"
              .formatted(
                  Long.decode(function.get("address").text()),
                  function.get("size").number(),
                  function.get("symbol").text()));
    }
    assertThat(
            Run.output(directory, Tools.require("nm"), "-S", branches)
                .lines()
                .filter(line -> line.matches("\\w+ \\w+ T .*")))
        .hasSizeGreaterThan(10)
        .isSubsetOf(listed);
  }

  @Test
  void jsonHasBlocksWhoseBytesAreObjdumps() {
    JsonText dense =
        JsonText.parse(Footfall.output("inspect", branches, "dense", "--format", "json"));
    String objdump =
        Run.output(
                directory,
                Tools.require("objdump"),
                "--disassemble=dense",
                "--insn-width=15",
                branches)
            .replace(" ", "");

    assertThat(dense.get("name").text()).isEqualTo("dense");
    assertThat(dense.get("blocks").items())
        .anyMatch(block -> block.get("successors").items().size() == 14);
    assertThat(dense.get("blocks").items())
        .flatMap(block -> block.get("instructions").items())
        .filteredOn(instruction ->
            Long.decode(instruction.get("address").text())
                >= Long.decode(dense.get("address").text()))
        .hasSizeGreaterThan(50)
        .allSatisfy(instruction ->
            assertThat(objdump)
                .contains(
                    instruction.get("address").text().substring(2)
                        + ":\t"
                        + instruction.get("bytes").text()
                        + "\t"));
  }

  @Test
  void textHasLabelsArrowsSourceAndNamesInEitherSyntax() {
    assertThat(Footfall.output("inspect", branches, "checked"))
        .contains(
            "B1:",
            "─>",
            "if (x < -5) fail(x);",
            "<abort@plt>  ; does not return",
            "checked.cold:",
            "cmp edi, 3");
    assertThat(Footfall.output("inspect", branches, "checked", "-M", "att", "--no-source"))
        .contains("cmp $3, %edi", "# branches.c:")
        .doesNotContain("if (x < -5)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shop::guarded",
        "guarded",
        "shop::guarded(int)",
        "_ZN4shop7guardedEi",
        "*::gu?rd*",
        "_ZN4shop7guardedEi.cold"
      })
  void aFunctionIsFoundByEachOfItsNames(String name) {
    assertThat(Footfall.output("inspect", shop, name))
        .startsWith("shop::guarded(int)\n")
        .contains("<shop::risky>  ; unwinds to B");
  }

  @Test
  void overloadsAreNamedAndAMisspeltNameGetsTheNearest() {
    assertThat(Footfall.output("inspect", shop, "price"))
        .startsWith("shop::price(int)")
        .contains("also matches: shop::price(double)");
    Run misspelt = Footfall.attempt("inspect", shop, "gaurded");
    assertThat(misspelt.status()).isEqualTo(1);
    assertThat(misspelt.err()).contains("the nearest names are shop::guarded");
  }

  @Test
  void outputIsTheSameOnAnyNumberOfThreads() {
    assertThat(Footfall.output("inspect", branches, "--all", "--threads", 1))
        .isEqualTo(Footfall.output("inspect", branches, "--all", "--threads", 5));
  }

  @Test
  void aJitDumpShowsTheCodeThatEachFunctionHad() {
    Path dump = Project.shared("cases/jit/oprofile-x86_64.dump");
    assertThat(Footfall.output("inspect", dump, "alpha"))
        .contains("at 0x10000000", "# alpha.toy:10", "ret");
    assertThat(Footfall.output("inspect", dump, "beta"))
        .contains("at 0x10000000")
        .doesNotContain("alpha");
    assertThat(Footfall.attempt("inspect", dump, "no_code_bytes").err())
        .contains("no code can be read");
  }

  @Test
  void namesStayTextInDotAndInTheBrowser() {
    Path hostile = directory.resolve("hostile");
    Path html = directory.resolve("page.html");
    Run.output(
        directory,
        Tools.require("objcopy"),
        "--redefine-sym",
        "note=" + HOSTILE,
        "--strip-debug",
        branches,
        hostile);
    String dot = Footfall.output("inspect", hostile, "grid", "--format", "dot");
    Footfall.output("inspect", hostile, "grid", "-o", html);
    int blocks =
        JsonText.parse(Footfall.output("inspect", hostile, "grid", "--format", "json"))
            .get("blocks")
            .items()
            .size();

    assertThat(
            Run.outputFrom(dot, directory, Tools.require("dot"), "-Tplain")
                .lines()
                .filter(line -> line.startsWith("node ")))
        .hasSize(blocks);
    try (Browser browser = new Browser()) {
      Page page = browser.open(html);
      assertThat(page.locator("svg .node").count()).isEqualTo(blocks);
      assertThat(page.locator("svg").textContent()).contains(HOSTILE);
      assertThat(page.locator(".code").textContent()).contains(HOSTILE);
      page.locator("svg .node a").nth(1).click();
      assertThat(page.locator("tr:target").textContent()).contains("B1");
    }
  }

  @Test
  void thePageNeedsNoOtherProgram() {
    Run run =
        Run.attempt(
            directory,
            "env",
            "PATH=" + directory,
            Footfall.process(),
            "inspect",
            branches,
            "grid",
            "--format",
            "html");
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("<svg", "B1");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void aDamagedFileGivesAResultOrOneLine() throws IOException {
    byte[] whole = Files.readAllBytes(shop);
    Random random = new Random(4);
    for (int round = 0; round < 150; round++) {
      byte[] damaged = whole.clone();
      for (int i = 0; i < 60; i++) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      Run run =
          Footfall.attempt(
              "inspect",
              Files.write(directory.resolve("damaged" + round), damaged),
              "--all",
              "--debug");
      assertThat(run.err()).as("round " + round).doesNotContain("internal error");
    }
  }

  @Test
  void wrongInputsAndOptionsAreNamed() {
    assertThat(Footfall.attempt("inspect", Example.RECORDING).err()).contains("use annotate");
    assertThat(Footfall.attempt("inspect", branches, "0x999999999").err())
        .contains("nothing is mapped at 0x999999999");
    assertThat(Footfall.attempt("inspect", "--pid", Integer.MAX_VALUE).err())
        .contains("process " + Integer.MAX_VALUE);
    assertThat(Footfall.attempt("inspect").status()).isEqualTo(2);
    assertThat(Footfall.attempt("inspect", branches, "--format", "dot").status()).isEqualTo(2);
  }

  @Test
  void aJvmThatIsNotHotSpotIsRefusedAndItsNativeCodeStillShown() throws IOException {
    Run.outputFrom(
        "int other_vm(void) { return 9; }",
        directory,
        Tools.require("gcc"),
        "-xc",
        "-shared",
        "-fPIC",
        "-",
        "-o",
        "libjvm.so");
    ProcessBuilder cat = new ProcessBuilder(Tools.require("cat").toString());
    cat.environment().put("LD_PRELOAD", directory.resolve("libjvm.so").toString());
    Process process = cat.start();
    try {
      process.getOutputStream().write('x');
      process.getOutputStream().flush();
      assertThat(process.getInputStream().read()).isEqualTo('x');

      Run run = Footfall.attempt("inspect", "--pid", process.pid(), "other_vm");
      assertThat(run.err()).contains("not HotSpot");
      assertThat(run.out()).contains("mov eax, 9");
      assertThat(Footfall.attempt("inspect", "--pid", process.pid(), "--strict").status())
          .isEqualTo(1);
    } finally {
      process.destroyForcibly();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void anotherJvmShowsItsHighestTierWithInlinedScopes(int release) throws IOException {
    Path source = Project.fixture("hotspot/Warm.java");
    Run.output(
        directory,
        Tools.jdk(25).resolve("bin/javac"),
        "--release",
        17,
        "-encoding",
        "UTF-8",
        "-d",
        directory,
        source);
    Process jvm =
        new ProcessBuilder(
                Run.words(
                    Tools.jdk(release).resolve("bin/java"), "-Xbatch", "-cp", directory, "Warm"))
            .start();
    try {
      assertThat(jvm.inputReader().readLine()).isEqualTo("ready");

      assertThat(Footfall.output("inspect", "--pid", jvm.pid(), "--dsos", "[java]"))
          .containsPattern("tier 4 +Warm.outer");
      assertThat(
              Footfall.output(
                  "inspect", "--pid", jvm.pid(), "Warm.outer", "--source-dir", source.getParent()))
          .contains(
              ", tier 4: ",
              "// inner divides  ; inlined Warm.größer at Warm.java:",
              "<UncommonTrapBlob>")
          .doesNotContain("incomplete");
    } finally {
      jvm.destroyForcibly();
    }
  }
}

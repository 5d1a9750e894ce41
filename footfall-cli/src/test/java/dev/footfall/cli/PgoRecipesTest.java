package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the guide's recipes as they stand, and asks each compiler what it made of the profile. */
class PgoRecipesTest {
  /** LLVM's note of how often a function was entered, or a branch taken. */
  private static final String ENTERED = "\"function_entry_count\", i64 [1-9]";

  @TempDir Path directory;
  private Path bin;

  @BeforeEach
  void putFootfallOnThePath() throws IOException {
    Tools.assumeRecording();
    bin = Files.createDirectory(directory.resolve("bin"));
    List<String> java = Footfall.process();
    provide("footfall", java.getFirst(), "-XX:TieredStopAtLevel=1", java.subList(1, java.size()));
    Files.copy(Project.fixture("pgo/app.c"), directory.resolve("app.c"));
    Files.copy(Project.fixture("pgo/app.c"), directory.resolve("app.cpp"));
  }

  @ParameterizedTest
  @CsvSource({
    "## clang, clang, 22",
    "## clang, clang++, 19",
    "### Flow-sensitive discriminators, clang++, 22"
  })
  void clangTakesTheProfile(String heading, String driver, int version) throws IOException {
    provide(driver, version == 22 ? Tools.llvm(driver) : Tools.require(driver + "-" + version));

    Run run = follow(inLanguageOf(driver, recipe(heading)));

    assertThat(run.err()).contains("next: " + driver + " -O2").doesNotContain("warning");
    assertThat(shell(hint(run) + " -S -emit-llvm -o - " + sourceFor(driver)).out())
        .containsPattern(ENTERED);
  }

  @ParameterizedTest
  @CsvSource({"gcc, 16", "g++, 15"})
  void gccTakesTheProfile(String driver, int version) throws IOException {
    provide(driver, GccProfileTest.compiler(driver, version));

    Run run = follow(inLanguageOf(driver, recipe("## GCC")));

    assertThat(run.err()).contains("next: " + driver + " -O2").doesNotContain("warning");
    shell(hint(run) + " -fdump-ipa-afdo-blocks-details=dump -c " + sourceFor(driver));
    assertThat(directory.resolve("dump")).content().containsPattern("count [1-9]\\d+ \\(auto FDO");
  }

  @Test
  void boltRewritesWhatTheRecipeGivesIt() throws IOException {
    provide("llvm-bolt", Tools.require("llvm-bolt-19"));
    shell("gcc -O2 -Wl,--emit-relocs -fno-reorder-blocks-and-partition app.c -o app");

    Run run = follow(recipe("## BOLT, on top of clang or GCC"));

    assertThat(run.out()).containsPattern("BOLT-INFO: [1-9]\\d* out of").doesNotContain("stale");
    assertThat(shell(hint(run) + " >&2 && ./app.bolt").out()).isEqualTo("done\n");
  }

  @Test
  void goDevirtualizesWithEveryKindOfProfile() throws IOException {
    Path go = Tools.installed("go/bin/go");
    provide(
        "go",
        "env",
        "GOTOOLCHAIN=local",
        "CGO_ENABLED=0",
        "GOCACHE=" + directory.resolve(".cache"),
        go);
    copy("pgo/go");
    Files.delete(directory.resolve("app.c"));
    Files.delete(directory.resolve("app.cpp"));

    assertThat(follow(recipe("## Go")).err()).contains("next: go build -pgo=default.pgo");
    assertThat(shell("go version -m app").out()).contains("-pgo=");
    shell("go build -pgo=off -o plain .");
    Path plain = directory.resolve("plain");
    Path branches = directory.resolve("branches.data");
    Footfall.output("profile", "-o", directory.resolve("stacks.pb.gz"), "--", plain);
    Footfall.output("record", "--branches", "-F", 100, "-o", branches, "--", plain);
    Footfall.output(
        "pgo", branches, "--binary", plain, "--format", "go", "-o", directory.resolve("calls"));

    for (String profile : List.of("default.pgo", "stacks.pb.gz", "calls")) {
      String flags = "-gcflags=\"-m -pgoprofile=$PWD/" + profile + "\"";
      assertThat(shell("go build -pgo=off -o /dev/null " + flags + " .").err())
          .as(profile)
          .contains(
              "mostlySquares[i].Area to Square.Area", "mostlyCircles[i].Area to (*Circle).Area");
    }
  }

  @Test
  void cargoTakesTheProfile() throws IOException {
    Tools.require("cargo");
    copy("pgo/rust");

    Run run = follow(recipe("## Rust"));

    assertThat(run.err()).doesNotContain("warning");
    String emitting =
        hint(run).replace("cargo build --release", "cargo rustc --release -- --emit=llvm-ir");
    assertThat(shell(emitting + " && cat target/release/deps/*.ll").out()).containsPattern(ENTERED);
  }

  /** The first block of commands under a heading. */
  private static String recipe(String heading) throws IOException {
    String guide = Files.readString(Project.root().resolve("docs/pgo-guide.md"));
    assertThat(guide).contains("\n" + heading + "\n");
    int start = guide.indexOf("```sh\n", guide.indexOf("\n" + heading + "\n")) + "```sh\n".length();
    return guide.substring(start, guide.indexOf("```", start));
  }

  private static String inLanguageOf(String driver, String recipe) {
    return recipe
        .replaceAll("(?m)^(clang|gcc) ", driver + " ")
        .replace("app.c ", sourceFor(driver) + " ");
  }

  private static String sourceFor(String driver) {
    return driver.endsWith("++") ? "app.cpp" : "app.c";
  }

  /** The last command that footfall proposed. */
  private static String hint(Run run) {
    return run.err()
        .substring(run.err().lastIndexOf("next: ") + "next: ".length())
        .lines()
        .findFirst()
        .orElseThrow();
  }

  private Run follow(String recipe) {
    return shell("set -e\n" + recipe);
  }

  private Run shell(String script) {
    Run run = Run.attempt(directory, "sh", "-c", "PATH=\"$PWD/bin:$PATH\"\n" + script);
    assertThat(run.status()).as(script + "\n" + run.err()).isZero();
    return run;
  }

  private void provide(String name, Object... command) throws IOException {
    String words = "'" + String.join("' '", Run.words(command)) + "'";
    Path script = Files.writeString(bin.resolve(name), "#!/bin/sh\nexec " + words + " \"$@\"\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }

  private void copy(String fixture) throws IOException {
    Path root = Project.fixture(fixture);
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, directory.resolve(root.relativize(file)));
      }
    }
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks GCC's profile by the counts that GCC says it gave to its blocks. */
class GccProfileTest {
  private static final Pattern BLOCK =
      Pattern.compile("^;; +basic block \\d+,.* count (\\d+) \\((.*?)[,)]");

  @TempDir Path directory;

  /** A block in the dump of the pass that reads the profile. */
  private record Block(String function, double count, boolean isProfiled, StringBuilder code) {
    boolean has(String text) {
      return code.indexOf(text) >= 0;
    }
  }

  /** Debian's GCC 12, or conda-forge's, whose start-up files are another version's. */
  static Path compiler(String driver, int version) {
    return version == 12
        ? Tools.require(driver + "-12")
        : Tools.installed("gcc" + version + "/bin/x86_64-conda-linux-gnu-" + driver);
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 15, 16})
  void overloadsLambdasClonesAndOpenMpBodiesHaveTheirOwnCounts(int version) throws IOException {
    List<Block> blocks =
        blocksOf("names.cpp", List.of(), compiler("g++", version), "-O2", "-fopenmp");

    List<Block> rare = blocks.stream().filter(block -> block.has("= rare (")).toList();
    assertThat(rare).hasSize(7);
    for (Block block : rare) {
      assertThat(block.isProfiled).as(block.function).isTrue();
      assertThat(block.count / largestIn(block.function, blocks))
          .as(block.function)
          .isBetween(0.04, 0.085);
    }
    assertThat(directory.resolve("optimized"))
        .content()
        .containsPattern("PROF_\\d+ == common|== common\\)");
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 15, 16})
  void theCopiesOfALoopAddUp(int version) throws IOException {
    List<Block> blocks = blocksOf("copies.c", List.of(), compiler("gcc", version), "-O3");

    assertThat(turnsOf("unrolled", "sink ={v}", blocks)).isBetween(48.0, 80.0);
    if (version >= 16) {
      assertThat(turnsOf("vectorized", "a[i", blocks)).isBetween(48.0, 80.0);
    }
  }

  @Test
  void gcc16TellsStaticNamesakesApartByTheirFiles() throws IOException {
    Path other = Files.copy(Project.fixture("pgo/gcc/twin.c"), directory.resolve("other.c"));
    String twin = Files.readString(other);
    Files.writeString(
        other,
        twin.substring(0, twin.indexOf("int main"))
            .replace("16 == 0", "16 != 0")
            .replace("first", "second"));

    List<Block> blocks = blocksOf("twin.c", List.of(other), compiler("gcc", 16), "-O2");

    Block rare = blocks.stream().filter(block -> block.has("= rare (")).findFirst().orElseThrow();
    assertThat(rare.count / largestIn(rare.function, blocks)).isBetween(0.04, 0.085);
  }

  private static double turnsOf(String function, String statement, List<Block> blocks) {
    List<Block> own = blocks.stream().filter(block -> block.function.startsWith(function)).toList();
    return own.stream().filter(block -> block.has(statement)).findFirst().orElseThrow().count
        / own.getFirst().count;
  }

  private static double largestIn(String function, List<Block> blocks) {
    return blocks.stream()
        .filter(block -> block.function.equals(function))
        .mapToDouble(Block::count)
        .max()
        .orElseThrow();
  }

  private List<Block> blocksOf(String fixture, List<Path> linkedWith, Object... compiler)
      throws IOException {
    Tools.assumeRecording();
    List<Object> compile = List.of(List.of(compiler), "-g", Project.fixture("pgo/gcc/" + fixture));
    Path binary = directory.resolve("app");
    Path profile = directory.resolve("app.afdo");
    Run.output(directory, compile, linkedWith, "-o", binary);
    Footfall.output("pgo", "--binary", binary, "-o", profile, "-F", 300, "--", binary);
    List<String> dumps =
        List.of("-fdump-ipa-afdo-blocks-details=dump", "-fdump-tree-optimized=optimized");
    assertThat(Run.attempt(directory, compile, "-c", "-fauto-profile=" + profile, dumps).err())
        .isEmpty();

    List<Block> blocks = new ArrayList<>();
    String function = "";
    String previous = "";
    boolean inBlock = false;
    for (String line : Files.readAllLines(directory.resolve("dump"))) {
      Matcher block = BLOCK.matcher(line);
      if (line.equals("{")) {
        function = previous.replaceFirst("^(void|int) ", "") + " at block " + blocks.size();
      } else if (block.find()) {
        blocks.add(
            new Block(
                function,
                Double.parseDouble(block.group(1)),
                block.group(2).equals("auto FDO"),
                new StringBuilder()));
        inBlock = true;
      } else if (line.equals("}")) {
        inBlock = false;
      } else if (inBlock) {
        blocks.getLast().code.append(line).append('\n');
      }
      previous = line;
    }
    return blocks;
  }
}

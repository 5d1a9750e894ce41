package dev.footfall.internal.runtime.cpython;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lines and qualified names, against what CPython says of its own library. */
class CodeFactsTest {
  private static List<String[]> factsOf(int minor) {
    Path python = Tools.installed("python3" + minor + "/bin/python3");
    List<String> modules = List.of("argparse", "typing", "dataclasses", "inspect", "_pydecimal");
    List<String[]> facts =
        Run.output(Project.root(), python, Project.fixture("python/code-facts.py"), modules)
            .lines()
            .map(line -> line.split("\t", -1))
            .toList();
    assertThat(facts).hasSizeGreaterThan(500);
    return facts;
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 10, 12, 14})
  void everyInstructionHasItsLine(int minor) {
    for (String[] code : factsOf(minor)) {
      Bytes table = Bytes.of("table", HexFormat.of().parseHex(code[4].substring(1)));
      for (int i = 5; i < code.length; i++) {
        String[] start = code[i].split(":", -1);
        int offset = Integer.parseInt(start[0]);
        assertThat(LineTables.lineAt(minor, table, Integer.parseInt(code[3]), offset))
            .as("%s in %s at %d", code[1], code[0], offset)
            .isEqualTo(Integer.parseInt(start[1]));
      }
    }
  }

  @Test
  void theSourceGivesEveryFunctionAndClassItsQualifiedName() throws IOException {
    Map<String, SourceScopes> files = new HashMap<>();
    for (String[] code : factsOf(12)) {
      if (!files.containsKey(code[0])) {
        files.put(code[0], new SourceScopes(Files.readString(Path.of(code[0]))));
      }
      // The source does not tell what lies inside a lambda, a comprehension or a generic.
      if (!code[2].matches(".*<(?!locals>).*>\\..*|.*<generic.*")) {
        assertThat(files.get(code[0]).qualify(code[1], Integer.parseInt(code[3])))
            .isEqualTo(code[2]);
      }
    }
  }

  @Test
  void aSourceThatHasChangedQualifiesNothing() {
    SourceScopes scopes = new SourceScopes("class A:\r\n\r\n\tdef f(self):\r\n\t\tpass\r\n");

    assertThat(scopes.qualify("f", 3)).isEqualTo("A.f");
    assertThat(scopes.qualify("g", 3)).isEqualTo("g");
  }
}

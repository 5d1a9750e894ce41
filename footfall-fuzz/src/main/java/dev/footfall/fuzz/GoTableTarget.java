package dev.footfall.fuzz;

import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.tukaani.xz.XZInputStream;

/** Go's table of functions. The saved ones are mostly zeros, so damage often hits what is read. */
final class GoTableTarget implements Target {
  private static final int MOST_FUNCTIONS = 4096;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    for (String name : List.of("go1.18", "go1.18-arm64", "go1.21-pie")) {
      Path stored = seeds.fixture("go/" + name + ".elf.xz");
      try (InputStream binary = new XZInputStream(Files.newInputStream(stored))) {
        Files.copy(binary, seeds.seed(name));
      }
    }
  }

  @Override
  public String fileName(Workspace workspace) {
    return Programs.NAME;
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) {
    return List.of(
        Command.of("inspect", input, "main.fill"),
        Command.of("probe", input, "main.fill", "--print"));
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) {
    Binary binary = Programs.open(data, workspace);
    Programs.mustNotThrow(() -> {
      for (Symbol function : binary.functions().stream().limit(MOST_FUNCTIONS).toList()) {
        binary.functionAt(function.address());
        binary.frames(function.address() + function.size() / 2);
      }
    });
  }
}

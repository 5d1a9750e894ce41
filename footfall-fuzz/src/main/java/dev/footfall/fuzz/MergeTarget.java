package dev.footfall.fuzz;

import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The body of a merged profile. In a file, a checksum would keep damage from its reader. */
final class MergeTarget implements EventTarget {
  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    Path frames = seeds.file("frames.ffm");
    seeds.footfall(List.of("merge", seeds.fixture("formats/frames-1.data"), "-o", frames));
    Files.copy(seeds.fixture("formats/sample"), seeds.file("sample"));
    for (Path merged : List.of(seeds.fixture("formats/merge-1.ffm"), frames)) {
      Bytes body = MergeFile.bodyOf(Bytes.map(merged));
      Files.write(seeds.seed(String.valueOf(merged.getFileName())), body.toArray(0, body.size()));
    }
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    Path merged = workspace.output("input.ffm");
    try (OutputStream out = Files.newOutputStream(merged)) {
      MergeFile.writeBody(new ByteSink().bytes(Files.readAllBytes(input)), out);
    }
    Path binary = workspace.file("sample");
    List<Object> symbols = List.of("--symbol-dir", binary.resolveSibling("."));
    return List.of(
        Command.of("report", merged, symbols, "--format", "folded", "--lines"),
        Command.of("info", merged),
        Command.of("diff", merged, merged),
        Command.of("annotate", merged, symbols, "--event", "cpu-clock"),
        Command.of("pgo", merged, "--binary", binary, "--format", "llvm-text"),
        Command.of("merge", merged, "-o", workspace.output("again.ffm")));
  }
}

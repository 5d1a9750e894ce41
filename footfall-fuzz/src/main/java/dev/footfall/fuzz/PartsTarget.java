package dev.footfall.fuzz;

import dev.footfall.internal.bytes.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One part of a recording among sound ones: a rotated file, a stream, or a file of a directory. */
final class PartsTarget implements EventTarget {
  private static final String FIRST = "perf.data.1";

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    seeds.keep(seeds.example("recording/wordcount"));
    MadeUpRecordings.rotated(seeds.file(FIRST), 1, false);
    MadeUpRecordings.rotated(seeds.seed("rotated"), 2, false);
    MadeUpRecordings.rotated(seeds.seed("stream"), 3, true);

    Bytes whole = Bytes.map(seeds.seed("rotated"));
    byte[] records = whole.toArray(/* offset */ whole.u64(40), /* size */ whole.u64(48));
    Files.write(seeds.file("records"), records);
    Files.write(seeds.seed("records"), records);
  }

  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    Path first = workspace.file(FIRST);
    Path asHeader = directory(workspace.output("header"), input, workspace.file("records"));
    Path asRecords = directory(workspace.output("records"), first, input);
    List<Object> symbols = symbolOptions(workspace);
    return List.of(
        Command.of("report", first, input, "--format", "html", symbols),
        Command.of("report", input, first, "--format", "firefox", "--time", "0%-90%", symbols),
        Command.of("merge", first, input, "-o", workspace.output("merged"), symbols),
        Command.of("report", asHeader, symbols),
        Command.of("report", asRecords, symbols).mustSucceed(),
        Command.of("script", asRecords, symbols),
        Command.of("pack", asRecords, "-o", workspace.output("pack"), symbols));
  }

  private static Path directory(Path place, Path header, Path records) throws IOException {
    Workspace.backdate(Files.copy(header, Files.createDirectories(place).resolve("data")));
    Files.copy(records, place.resolve("data.0"));
    return Workspace.backdate(place);
  }
}

package dev.footfall.cli;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** perf, as a maker of recordings and as a judge of them. */
final class Perf {
  private Perf() {}

  /** Records cpu-clock into {@code file}, and leaves the user's build-id cache alone. */
  static Path record(Path file, Object... optionsAndCommand) {
    Run.output(
        file.getParent(),
        Tools.recordingPerf(),
        "record",
        "-N",
        "-e",
        "cpu-clock",
        "-F",
        5000,
        "-o",
        file,
        List.of(optionsAndCommand));
    return file;
  }

  /** The samples for each value of a sort key, summed over all events. */
  static Map<String, Long> samplesBy(String key, Path recording) {
    String table =
        Run.output(
            recording.getParent(),
            Tools.require("perf"),
            "report",
            "-f",
            "-i",
            recording,
            "--stdio",
            "--no-children",
            "--no-group",
            "--no-branch-stack",
            "--no-itrace",
            "-g",
            "none",
            "-q",
            "-w",
            "20,200",
            "-t",
            "\t",
            "-F",
            "sample," + key,
            "-s",
            key);
    Map<String, Long> samples = new TreeMap<>();
    table
        .lines()
        .filter(line -> line.contains("\t"))
        .map(line -> line.split("\t", 2))
        .forEach(
            cells -> samples.merge(cells[1].strip(), Long.valueOf(cells[0].strip()), Long::sum));
    return samples;
  }
}

package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import java.util.List;

final class RecordCommand extends Subcommand {
  private final Flag<Path> output =
      option("-o", "--output")
          .label("FILE")
          .help(
              "Write to FILE, and keep what was there as FILE.old (default: perf.data); - is a stream.")
          .value(Path.class, SourceFlags.DEFAULT_INPUT);

  private final SwitchFlags switching = include(new SwitchFlags());
  private final SamplingFlags sampling = include(new SamplingFlags());

  RecordCommand() {
    super("record", "Sample a command or a running process into a perf.data file.");
    examples(
        "  footfall record -- ./app input.txt",
        "  footfall record --call-graph dwarf -F 4000 -o app.data -- ./app",
        "  footfall record --branches -- ./app input.txt",
        "  footfall record -p 1234 --duration 10",
        "  footfall record -G system.slice/nginx.service --duration 10",
        "  footfall record -p 1234,1240 -F 99 --switch-output 10m --switch-max-files 144");
    endsInCommand();
  }

  @Override
  int run(Console console) {
    if (isStandardOutput(output.get())) {
      if (console.isOutputTerminal()) {
        throw new UsageException("-o -: a recording cannot go to a terminal; pipe or redirect it");
      }
      console.makeOutputPrivate();
    }
    RecordingResult result =
        sampling.record(switching.applyTo(new ProfileRecorder(), output.get()), output.get(), this);
    if (!isQuiet()) {
      console.status("wrote " + result + " to " + placeOf(result));
    }
    return result.exitStatus().orElse(Main.DONE);
  }

  private String placeOf(RecordingResult result) {
    List<Path> files = result.files();
    if (files.size() > 1) {
      return files.getFirst() + " ... " + files.getLast() + " (" + files.size() + " files kept)";
    }
    return isStandardOutput(output.get()) ? "standard output" : result.file().toString();
  }
}

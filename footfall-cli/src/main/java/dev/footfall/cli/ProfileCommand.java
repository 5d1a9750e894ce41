package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.RecordingForbiddenException;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "profile",
    description = "Run a command, list its hottest functions and write its flame graph.",
    modelTransformer = Parsers.EndsInCommand.class,
    footer = {
      "  footfall profile -- ./app input.txt",
      "  footfall profile -a --duration 10",
      "  footfall profile -o app.pb.gz -- java -jar app.jar",
      "  footfall profile -p 1234 --duration 10 --keep server.data"
    })
final class ProfileCommand extends Subcommand {
  private static final int ROWS = 20;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE (default: profile.html).")
  Path output = Path.of("profile.html");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "That of FILE, as in 'footfall report' (default: by its extension).")
  @Nullable ProfileFormat format;

  @Option(
      names = "--keep",
      paramLabel = "FILE",
      description = "Keep the recording as FILE, for 'footfall report' and 'footfall annotate'.")
  @Nullable Path keep;

  @Option(
      names = "--show-arguments",
      description = "Put the command's arguments in the report, which otherwise names the program.")
  boolean showArguments;

  @Mixin SamplingFlags sampling = new SamplingFlags();
  @Mixin ViewerFlags viewer = new ViewerFlags();
  @Mixin StackFlags stacks = new StackFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    requireWritable(output, sampling.command);
    return profile(console, keep != null ? keep : ScratchRecording.create());
  }

  private int profile(Console console, Path recording) {
    // Mistakes in the options come out before the command has run.
    ProfileReader reader =
        stacks
            .applyTo(new ProfileReader())
            .sources(sources.places())
            .threads(sources.threads.count())
            .showArguments(showArguments);
    viewer.applyTo(reader, chosenFormat(), this);
    ProfileRecorder recorder = new ProfileRecorder().recordedBy("profile");
    if (keep == null) {
      recorder.compressionLevel(0); // it is read at once, and removed
    } else if (isStandardOutput(keep)) {
      throw new UsageException("--keep: the recording must go to a file");
    }
    try {
      RecordingResult run = sampling.record(recorder, recording, this);
      Path place = placeAfter(run, output);
      show(console, reader.read(run), place);
      return run.exitStatus().orElse(Main.DONE);
    } catch (RecordingForbiddenException e) {
      throw new FootfallException(
          e.getMessage()
              + ". To see a profile meanwhile, run this in footfall's checkout: ./footfall report"
              + " examples/recording/perf.data --symbol-dir examples/recording -o profile.html");
    }
  }

  private void show(Console console, Profile profile, Path place) {
    writeResult(console, place, chosenFormat(), profile::write, profile::write);
    if (!isStandardOutput(output)) {
      Console.Content table = out -> profile.limit(ROWS).write(ProfileFormat.TOP, out);
      if (sampling.command.isEmpty()) {
        console.write(table);
      } else {
        console.writeToError(table);
      }
      if (!isQuiet()) {
        console.status("wrote " + place);
      }
    }
  }

  private ProfileFormat chosenFormat() {
    return format != null ? format : ProfileFormat.forFile(output);
  }
}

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

final class ProfileCommand extends Subcommand {
  private static final int ROWS = 20;

  private final Flag<Path> output =
      option("-o", "--output")
          .label("FILE")
          .help("Write to FILE (default: profile.html).")
          .value(Path.class, Path.of("profile.html"));

  private final Flag<@Nullable ProfileFormat> format =
      option("--format")
          .label("FORMAT")
          .help("The format of FILE, as in 'footfall report' (default: by its extension).")
          .value(ProfileFormat.class);

  private final Flag<@Nullable Path> keep =
      option("--keep")
          .label("FILE")
          .help("Keep the recording as FILE, for 'footfall report' and 'footfall annotate'.")
          .value(Path.class);

  private final Flag<Boolean> showArguments =
      option("--show-arguments")
          .help("Put the command's arguments in the report, which otherwise names the program.")
          .asSwitch();

  private final SamplingFlags sampling = include(new SamplingFlags());
  private final ViewerFlags viewer = include(new ViewerFlags());
  private final StackFlags stacks = include(new StackFlags());
  private final NamingFlags sources = include(new NamingFlags());

  ProfileCommand() {
    super(
        "profile",
        "Sample a command or a running process, list its hot functions and draw its flame graph.");
    examples(
        "  footfall profile -- ./app input.txt",
        "  footfall profile -o app.pb.gz -- java -jar app.jar",
        "  footfall profile -p 1234 --duration 10 --keep server.data",
        "  footfall profile --wall --alloc -p 1234 --duration 30",
        "  footfall profile -a --duration 10");
    endsInCommand();
  }

  @Override
  int run(Console console) {
    requireWritable(output.get(), sampling.command);
    return profile(console, keep.get() != null ? keep.get() : ScratchRecording.create());
  }

  private int profile(Console console, Path recording) {
    // Mistakes in the options come out before the command has run.
    ProfileReader reader =
        stacks
            .applyTo(new ProfileReader())
            .sources(sources.places())
            .threads(sources.threads.count())
            .showArguments(showArguments.get());
    viewer.applyTo(reader, chosenFormat(), this);
    ProfileRecorder recorder = new ProfileRecorder().recordedBy("profile");
    if (keep.get() == null) {
      recorder.compressionLevel(0); // it is read at once, and removed
    } else if (isStandardOutput(keep.get())) {
      throw new UsageException("--keep: the recording must go to a file");
    }
    try {
      RecordingResult run = sampling.record(recorder, recording, this);
      Path place = placeAfter(run, output.get());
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
    if (!isStandardOutput(output.get())) {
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
    return format.get() != null ? format.get() : ProfileFormat.forFile(output.get());
  }
}

package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.merge.MergedProfile;
import dev.footfall.merge.ProfileMerger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class MergeCommand extends Subcommand {
  private static final Pattern URI_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/.*");

  private final List<String> inputs =
      oneOrMoreOperands(
          String.class,
          "INPUT",
          "Recordings, packs, profiles, earlier merges, or directories of those.");

  private final Flag<@Nullable String> output =
      option("-o", "--output")
          .label("FILE")
          .help("Write to FILE; - is standard output.")
          .value(String.class);

  private final List<String> hosts =
      option("--host")
          .label("NAME")
          .help("Take only the sources of this host; * and ? are wildcards.")
          .list(String.class);

  private final Flag<@Nullable String> since =
      option("--since")
          .label("TIME")
          .help(
              "Take only the sources that started then or later: 2027-01-04 or 2027-01-04T09:00, in UTC unless an offset follows.")
          .value(String.class);

  private final Flag<@Nullable String> until =
      option("--until")
          .label("TIME")
          .help("Take only the sources that started before then.")
          .value(String.class);

  private final Flag<Boolean> contexts =
      option("--contexts")
          .help("Keep the callers of branches also for binaries without pseudo-probes.")
          .asSwitch();

  private final NamingFlags sources = include(new NamingFlags());

  MergeCommand() {
    super(
        "merge", "Merge many recordings into one small file, for report, diff, annotate and pgo.");
    examples(
        "  footfall merge /var/lib/profiles -o day.ffm",
        "  footfall merge day-*.ffm --since 2027-01-04 -o week.ffm",
        "  footfall pgo week.ffm --binary server -o server.prof");
  }

  @Override
  int run(Console console) {
    List<Path> files = inputs.stream().map(this::localFile).toList();
    if (output.get() == null) {
      throw new UsageException("the merged profile is a binary file; give -o FILE");
    }
    Path file = localFile(output.get());
    if (isStandardOutput(file) && console.isOutputTerminal()) {
      throw new UsageException("the merged profile is a binary file; give -o FILE");
    }
    ProfileMerger merger =
        new ProfileMerger()
            .sources(sources.places())
            .threads(sources.threads.count())
            .contexts(contexts.get())
            .exclude(file);
    hosts.forEach(merger::host);
    if (since.get() != null) {
      merger.since(timeOf("--since", since.get()));
    }
    if (until.get() != null) {
      merger.until(timeOf("--until", until.get()));
    }
    MergedProfile merged = merger.merge(files);
    writeResult(console, file, merged::write, merged::write);
    if (!isQuiet() && !isStandardOutput(file)) {
      console.status("wrote " + file + ": " + merged);
    }
    return Main.DONE;
  }

  private Path localFile(String operand) {
    if (!URI_SCHEME.matcher(operand).matches() || Files.exists(Path.of(operand))) {
      return Path.of(operand);
    }
    if (operand.startsWith("file:")) {
      try {
        return Path.of(java.net.URI.create(operand));
      } catch (IllegalArgumentException e) {
        throw new FootfallException(operand + ": is no file of this machine: " + e.getMessage());
      }
    }
    throw new FootfallException(
        (operand + ": footfall reads only this machine's files; submit the same merge to Spark:")
            + " spark-submit --class dev.footfall.spark.MergeJob footfall-spark-VERSION.jar "
            + (String.join(" ", inputs) + " -o " + Objects.requireNonNullElse(output.get(), "FILE"))
            + " (see docs/spark.md)");
  }

  private static Instant timeOf(String flag, String text) {
    return UsageException.about(flag, () -> ProfileMerger.timeOf(text));
  }
}

package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.merge.MergedProfile;
import dev.footfall.merge.ProfileMerger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "merge",
    description = "Merge many recordings into one small file, for report, diff, annotate and pgo.",
    footer = {
      "  footfall merge /var/lib/profiles -o day.ffm",
      "  footfall merge day-*.ffm --since 2027-01-04 -o week.ffm",
      "  footfall pgo week.ffm --binary server -o server.prof"
    })
final class MergeCommand extends Subcommand {
  private static final Pattern URI_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/.*");

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "Recordings, packs, profiles, earlier merges, or directories of those.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE; - is standard output.")
  @Nullable String output;

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description = "Take only the sources of this host; * and ? are wildcards.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Take only the sources that started then or later: 2027-01-04 or 2027-01-04T09:00, in UTC unless an offset follows.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Take only the sources that started before then.")
  @Nullable String until;

  @Option(
      names = "--contexts",
      description = "Keep the callers of branches also for binaries without pseudo-probes.")
  boolean contexts;

  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    List<Path> files = inputs.stream().map(this::localFile).toList();
    if (output == null) {
      throw new UsageException("the merged profile is a binary file; give -o FILE");
    }
    Path file = localFile(output);
    if (isStandardOutput(file) && console.isOutputTerminal()) {
      throw new UsageException("the merged profile is a binary file; give -o FILE");
    }
    ProfileMerger merger =
        new ProfileMerger()
            .sources(sources.places())
            .threads(sources.threads.count())
            .contexts(contexts)
            .exclude(file);
    hosts.forEach(merger::host);
    if (since != null) {
      merger.since(timeOf("--since", since));
    }
    if (until != null) {
      merger.until(timeOf("--until", until));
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
            + (String.join(" ", inputs) + " -o " + Objects.requireNonNullElse(output, "FILE"))
            + " (see docs/spark.md)");
  }

  private static Instant timeOf(String flag, String text) {
    String time = text.contains("T") ? text : text + "T00:00";
    try {
      return OffsetDateTime.parse(time.matches(".*T.*[Z+-].*") ? time : time + "Z").toInstant();
    } catch (DateTimeParseException e) {
      throw new UsageException(
          flag + ": '" + text + "' is no time; write 2027-01-04, or 2027-01-04T09:00+01:00");
    }
  }
}

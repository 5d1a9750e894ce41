package dev.footfall.spark;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code footfall merge} for {@code spark-submit}. */
@Command(
    name = "MergeJob",
    description = "Merge recordings on Spark, into the file that footfall merge would write.")
public final class MergeJob extends FleetJob {
  @Option(names = "--contexts", description = "Keep the callers of every binary's branches.")
  boolean contexts;

  MergeJob() {}

  /** Exits with 1 if it fails, and with 2 for wrong arguments. */
  public static void main(String[] arguments) {
    new MergeJob().submit(arguments);
  }

  @Override
  String write(FleetReader reader) {
    return ": " + reader.contexts(contexts).merge(inputs, output);
  }
}

package dev.footfall.spark;

import dev.footfall.CodeSources;
import dev.footfall.FootfallException;
import dev.footfall.Printable;
import dev.footfall.merge.ProfileMerger;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;
import scala.jdk.javaapi.OptionConverters;

/** What the jobs share: the options of {@code footfall merge}, its messages and its statuses. */
abstract class FleetJob implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "Files, directories or globs, of any file system that Hadoop reads.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUTPUT",
      description = "Where to write, on any such file system.")
  String output = "";

  @Option(names = "--strict", description = "Fail if any file would be skipped.")
  boolean strict;

  @Option(names = "--host", paramLabel = "NAME", description = "Only this host; may be a glob.")
  List<String> hosts = new ArrayList<>();

  @Option(names = "--since", paramLabel = "TIME", description = "Only what started from then on.")
  @Nullable Instant since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only what started before then.")
  @Nullable Instant until;

  @Option(names = "--symbol-dir", paramLabel = "DIR", description = "Binaries, on each executor.")
  List<Path> symbolDirs = new ArrayList<>();

  @Option(names = "--symfs", paramLabel = "DIR", description = "A root's copy, on each executor.")
  @Nullable Path symfs;

  @Option(names = "--kallsyms", paramLabel = "FILE", description = "Its copy, on each executor.")
  @Nullable Path kallsyms;

  @Option(names = "--jit", paramLabel = "FILE", description = "A JIT dump, on each executor.")
  List<Path> jitFiles = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Writes the output, and returns what there is to say of it. */
  abstract String write(FleetReader reader);

  final void submit(String[] arguments) {
    int status = run(arguments, new PrintWriter(System.err, true, Charset.defaultCharset()));
    OptionConverters.toJava(SparkSession.getDefaultSession()).ifPresent(SparkSession::stop);
    // YARN takes any exit from a driver for a failure.
    if (status != 0) {
      System.exit(status);
    }
  }

  /** Returns the status, and leaves the session running. */
  final int run(String[] arguments, PrintWriter messages) {
    return new CommandLine(this)
        .registerConverter(Instant.class, FleetJob::timeOf)
        .setExpandAtFiles(false)
        .setErr(messages)
        .execute(arguments);
  }

  @Override
  public final Integer call() {
    FleetReader reader = new FleetReader(SparkSession.builder().getOrCreate());
    reader.strict(strict).sources(places());
    hosts.forEach(reader::host);
    Optional.ofNullable(since).ifPresent(reader::since);
    Optional.ofNullable(until).ifPresent(reader::until);
    try {
      String result = write(reader);
      sayRemarks(reader);
      say("wrote " + output + result);
      return CommandLine.ExitCode.OK;
    } catch (FootfallException e) {
      sayRemarks(reader);
      say("error: " + e.getMessage());
      return CommandLine.ExitCode.SOFTWARE;
    }
  }

  private CodeSources places() {
    CodeSources places = new CodeSources();
    symbolDirs.forEach(places::symbolDir);
    jitFiles.forEach(places::jit);
    Optional.ofNullable(symfs).ifPresent(places::symfs);
    Optional.ofNullable(kallsyms).ifPresent(places::kallsyms);
    return places;
  }

  private void sayRemarks(FleetReader reader) {
    reader.warnings().forEach(this::say);
    reader.skipped().forEach(cause -> say("skipped " + cause));
  }

  private void say(String line) {
    spec.commandLine().getErr().println("footfall: " + Printable.of(line));
  }

  private static Instant timeOf(String text) {
    try {
      return ProfileMerger.timeOf(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}

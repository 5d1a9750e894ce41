package dev.footfall.bench;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What a whole process cost: seconds, its peak resident size, and that of its {@link OwnMemory}.
 */
record Timing(double wall, double cpu, double peakMegabytes, double ownMegabytes) {
  /** Runs a command that must succeed, under GNU time. */
  static Timing run(List<String> command, Path directory, ProcessBuilder.Redirect output)
      throws IOException {
    Path usage = Files.createTempFile("footfall-usage", null);
    Path errors = Files.createTempFile("footfall-errors", null);
    try {
      List<String> timed =
          new ArrayList<>(List.of("time", "-o", usage.toString(), "-f", "%U %S %M"));
      timed.addAll(command);
      long start = System.nanoTime();
      Process process =
          new ProcessBuilder(timed)
              .directory(directory.toFile())
              .redirectOutput(output)
              .redirectError(errors.toFile())
              .start();
      long own = OwnMemory.peakUntilExit(process);
      int status = process.exitValue();
      double wall = (System.nanoTime() - start) / 1e9;
      if (status != 0) {
        throw new IOException(
            command + " exited with " + status + ":\n" + Files.readString(errors));
      }
      String[] fields = Files.readString(usage).strip().split(" ", -1);
      double cpu = Double.parseDouble(fields[0]) + Double.parseDouble(fields[1]);
      return new Timing(wall, cpu, Double.parseDouble(fields[2]) / 1024, own / 1024.0);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    } finally {
      Files.delete(usage);
      Files.delete(errors);
    }
  }

  static Timing median(List<Timing> runs) {
    return new Timing(
        median(runs, Timing::wall),
        median(runs, Timing::cpu),
        median(runs, Timing::peakMegabytes),
        median(runs, Timing::ownMegabytes));
  }

  static <T> double median(List<T> runs, ToDoubleFunction<T> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}

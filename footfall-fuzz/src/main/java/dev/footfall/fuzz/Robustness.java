package dev.footfall.fuzz;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

/** {@code ./build fuzz} and {@code ./build damage}. The exit status is 1 if a rule was broken. */
public final class Robustness {
  private Robustness() {}

  public static void main(String[] args) throws IOException {
    try {
      System.exit(run(Path.of("").toAbsolutePath(), List.of(args), System.out) ? 0 : 1);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  /** Prints a table, and returns whether every input gave a result or a refusal. */
  static boolean run(Path checkout, List<String> args, PrintStream out) throws IOException {
    String job = args.isEmpty() ? "" : args.getFirst();
    if (!job.equals("fuzz") && !job.equals("damage")) {
      throw new IllegalArgumentException("say fuzz or damage");
    }
    List<String> rest = args.subList(1, args.size());
    Options options = Options.parse(rest);
    Path scratch = options.directory();
    Process seeding =
        Sandbox.java(scratch, Seeds.class.getName(), checkout, rest, "--directory", scratch)
            .start();
    if (!succeeds(seeding, out)) {
      return false;
    }
    if (job.equals("fuzz")) {
      return Fuzzer.run(options, out);
    }
    return succeeds(
        Sandbox.java(scratch, Damage.class.getName(), rest, "--directory", scratch).start(), out);
  }

  private static boolean succeeds(Process process, PrintStream out) throws IOException {
    process.getInputStream().transferTo(out);
    return process.onExit().join().exitValue() == 0;
  }
}

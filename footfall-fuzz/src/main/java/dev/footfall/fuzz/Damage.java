package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a target's commands on truncated and bit-flipped copies of its seeds. */
public final class Damage {
  private static final String ROW = "%-14s %6s %7s %8s %7s %9s %8s%n";

  /** A copy has 1, 2, 4, 8 or 16 flips. */
  private static final int FLIP_DOUBLINGS = 4;

  /** Headers and indexes lie within this many bytes of a file's ends, so get more of the flips. */
  private static final int EDGE = 1024;

  private static final int COMMANDS_A_COPY = 4;

  /** The failures of a kind that are shown in full. */
  private static final int MOST_SHOWN = 10;

  private final Target target;
  private final Workspace workspace;
  private int results;
  private int refusals;
  private int failures;
  private long slowestNanos;

  private Damage(Target target, Workspace workspace) {
    this.target = target;
    this.workspace = workspace;
  }

  /** Runs in a {@link Sandbox}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Options options = Options.parse(List.of(args));
    System.out.printf(ROW, "kind", "seeds", "copies", "results", "errors", "failures", "slowest");
    boolean clean = true;
    for (String kind : options.targets()) {
      clean &= new Damage(Targets.named(kind), options.workspace(kind)).run(kind, options);
    }
    System.exit(clean ? 0 : 1);
  }

  private boolean run(String kind, Options options) throws IOException, InterruptedException {
    List<Path> seeds = workspace.listSeeds();
    if (seeds.isEmpty()) {
      System.out.println(kind + ": has no seeds here");
      return options.quick();
    }
    requireWorkingCommands(seeds);
    Random random = new Random(kind.hashCode());
    for (int copy = 0; copy < options.copies(); copy++) {
      byte[] data = damage(Files.readAllBytes(seeds.get(copy % seeds.size())), random);
      List<Command> commands = new ArrayList<>(commandsFor(data));
      Collections.shuffle(commands, random);
      for (Command command : commands.subList(0, Math.min(commands.size(), COMMANDS_A_COPY))) {
        attempt(command, data, "copy-" + copy);
      }
    }
    String slowest = String.format(Locale.ROOT, "%.2f s", slowestNanos / 1e9);
    System.out.printf(
        ROW, kind, seeds.size(), options.copies(), results, refusals, failures, slowest);
    return failures == 0;
  }

  /** A command that refused everything would pass, and test nothing. */
  private void requireWorkingCommands(List<Path> seeds) throws IOException {
    Map<Integer, String> refused = new HashMap<>();
    for (Path seed : seeds) {
      List<Command> commands = commandsFor(Files.readAllBytes(seed));
      for (int i = 0; i < commands.size(); i++) {
        if (seed.equals(seeds.getFirst()) || refused.containsKey(i)) {
          Command.Outcome outcome = commands.get(i).run();
          refused.remove(i);
          if (!outcome.succeeded()) {
            refused.put(i, commands.get(i) + " refuses every seed:\n" + outcome.messages());
          }
        }
      }
    }
    refused.values().forEach(System.out::print);
    failures += refused.size();
  }

  private List<Command> commandsFor(byte[] data) throws IOException {
    return target.commands(workspace.writeInput(target.fileName(workspace), data), workspace);
  }

  /** A quarter of the copies are cut, a quarter are cut and flipped, and the rest are flipped. */
  static byte[] damage(byte[] seed, Random random) {
    int choice = random.nextInt(4);
    byte[] copy = Arrays.copyOf(seed, choice < 2 ? random.nextInt(seed.length) : seed.length);
    int flips = choice == 0 || copy.length == 0 ? 0 : 1 << random.nextInt(FLIP_DOUBLINGS + 1);
    for (int i = 0; i < flips; i++) {
      int nearEdge = random.nextInt(Math.min(EDGE, copy.length));
      int at =
          switch (random.nextInt(8)) {
            case 0 -> nearEdge;
            case 1 -> copy.length - 1 - nearEdge;
            default -> random.nextInt(copy.length);
          };
      copy[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    }
    return copy;
  }

  private void attempt(Command command, byte[] data, String name)
      throws IOException, InterruptedException {
    TimeCap cap = TimeCap.start();
    FutureTask<Command.Outcome> run =
        new FutureTask<>(() -> {
          Command.Outcome outcome = command.run();
          cap.check();
          return outcome;
        });
    Thread thread = Thread.ofPlatform().daemon().start(run);
    try {
      if (run.get(TimeCap.HANG.toNanos(), TimeUnit.NANOSECONDS).succeeded()) {
        results++;
      } else {
        refusals++;
      }
    } catch (ExecutionException e) {
      fail(e, data, name);
    } catch (TimeoutException e) {
      Throwable hang = new AssertionError(command + " does not end", e);
      hang.setStackTrace(thread.getStackTrace());
      fail(hang, data, name);
      // A thread cannot be stopped, and this one would spoil what follows.
      System.exit(1);
    }
    slowestNanos = Math.max(slowestNanos, cap.usedNanos());
  }

  private void fail(Throwable failure, byte[] data, String name) throws IOException {
    Path kept = Files.write(Files.createDirectories(workspace.findings()).resolve(name), data);
    System.out.println("FAILED on " + kept + ": " + failure.getMessage());
    if (failures++ < MOST_SHOWN) {
      failure.printStackTrace(System.out);
    }
  }
}

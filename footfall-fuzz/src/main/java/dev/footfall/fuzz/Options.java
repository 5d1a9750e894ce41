package dev.footfall.fuzz;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** What follows {@code fuzz} or {@code damage} on the command line. */
record Options(double minutes, int copies, boolean quick, Path directory, List<String> targets) {
  static Options parse(List<String> args) {
    double minutes = 5;
    int copies = 1000;
    boolean quick = false;
    String directory =
        Objects.requireNonNullElse(System.getenv("FOOTFALL_FUZZ_DIR"), "/var/tmp/footfall-fuzz");
    List<String> targets = new ArrayList<>();
    for (Iterator<String> words = args.iterator(); words.hasNext(); ) {
      String word = words.next();
      switch (word) {
        case "--minutes" -> minutes = Double.parseDouble(valueOf(word, words));
        case "--copies" -> copies = Integer.parseInt(valueOf(word, words));
        case "--directory" -> directory = valueOf(word, words);
        case "--quick" -> quick = true;
        default -> targets.add(word);
      }
    }
    targets.forEach(Targets::named);
    return new Options(
        minutes,
        copies,
        quick,
        Path.of(directory).toAbsolutePath(),
        targets.isEmpty() ? Targets.names() : targets);
  }

  Workspace workspace(String target) {
    return new Workspace(directory.resolve(target));
  }

  private static String valueOf(String option, Iterator<String> words) {
    if (!words.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return words.next();
  }
}

package dev.footfall.internal.analysis.fleet;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * What there is to say about thousands of files. Each that is skipped is named. The rest is told
 * once, for the first file that it is true of. Thread-safe.
 */
final class FileRemarks {
  /** Messages that differ only in these say the same. */
  private static final Pattern NUMBERS = Pattern.compile("[0-9][0-9,.]*|s\\b");

  private static final int REPEATS_TO_NAME = 10;

  private record Remark(Path first, Warning message, long files) {
    Remark plus(Remark other) {
      Remark told = first.compareTo(other.first) <= 0 ? this : other;
      return new Remark(told.first, told.message, files + other.files);
    }
  }

  private final SortedSet<String> skipped = new TreeSet<>();
  private final SortedSet<String> repeats = new TreeSet<>();
  private final SortedMap<String, Remark> remarks = new TreeMap<>();

  synchronized void skip(FootfallException cause) {
    skipped.add(String.valueOf(cause.getMessage()));
  }

  /** The cause may lie in another file, such as the recording's JIT dump. */
  synchronized void skip(Path file, FootfallException cause) {
    String message = String.valueOf(cause.getMessage());
    skipped.add(message.startsWith(file.toString()) ? message : file + ": " + message);
  }

  synchronized void duplicate(Path file) {
    repeats.add(file + ": is a duplicate of what another input has, and counts once");
  }

  /** Notes that {@code count} of a file's sources come from another file. */
  synchronized void overlap(Path file, int count) {
    if (count > 0) {
      repeats.add(
          file
              + ": has "
              + Text.count(count, "source")
              + " that another input has too; each counts once");
    }
  }

  /** For a file that a shell's pattern took along, such as a JIT dump. */
  void passOver(Path file) {
    Diagnostics own = new Diagnostics();
    own.note(file + ": holds code and no samples, so it is not merged");
    add(file, file.toString(), own);
  }

  synchronized void add(Path file, String name, Diagnostics own) {
    for (Warning message : own.messages()) {
      String key =
          message.severity() + NUMBERS.matcher(message.text().replace(name, "")).replaceAll("");
      remarks.merge(key, new Remark(file, message, 1), Remark::plus);
    }
  }

  synchronized List<String> skipped() {
    return List.copyOf(skipped);
  }

  synchronized void report(Diagnostics diagnostics) {
    for (Remark remark : remarks.values()) {
      String others = " (and likewise " + Text.count(remark.files - 1, "other file") + ")";
      diagnostics.add(
          remark.message.severity(), remark.message.text() + (remark.files > 1 ? others : ""));
    }
    repeats.stream().limit(REPEATS_TO_NAME).forEach(diagnostics::note);
    if (repeats.size() > REPEATS_TO_NAME) {
      diagnostics.note(
          "and "
              + Text.count(repeats.size() - (long) REPEATS_TO_NAME, "more duplicate")
              + ", likewise");
    }
    skipped.forEach(cause -> diagnostics.damage(cause + "; skipped"));
  }
}

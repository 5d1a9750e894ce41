package dev.footfall.internal.probe.plan;

import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event of the kernel, however many sites it has.
 *
 * @param spec what the user wrote
 * @param isKernelReturn whether the kernel is to fire it by replacing the return address
 */
public record Probe(
    String name,
    String spec,
    Role role,
    boolean isKernelReturn,
    List<Field> fields,
    List<ProbedInstruction> sites) {

  /** What the hits are for. */
  public enum Role {
    COUNT,
    ALLOCATION,
    /** Starts a call's clock. The next probe of the plan stops it. */
    LATENCY_ENTRY,
    LATENCY_EXIT
  }

  /** The place of a field, or -1. */
  public int indexOf(String fieldName) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equals(fieldName)) {
        return i;
      }
    }
    return -1;
  }

  /**
   * A line of {@code uprobe_events} for each site. The path must pass {@link KernelText#isWord}.
   */
  public List<String> definitions(String group, String path) {
    if (!KernelText.isName(group) || !KernelText.isName(name) || !KernelText.isWord(path)) {
      throw new IllegalArgumentException(
          "not fit for the kernel: " + Text.printable(group + "/" + name + " " + path));
    }
    List<String> lines = new ArrayList<>();
    for (ProbedInstruction site : sites) {
      StringBuilder line = new StringBuilder(isKernelReturn ? "r:" : "p:");
      line.append(group).append('/').append(name).append(' ');
      line.append(path).append(':').append(Text.hex(site.fileOffset()));
      if (site.semaphore() != 0) {
        line.append('(').append(Text.hex(site.semaphore())).append(')');
      }
      for (int i = 0; i < fields.size(); i++) {
        line.append(' ').append(fields.get(i).definition(site.fetches().get(i)));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  /** The event filter that drops the hits of conditional tail calls that are not taken, or null. */
  public @Nullable String filter() {
    List<String> clauses = new ArrayList<>();
    for (int i = 0; i < sites.size(); i++) {
      String condition = sites.get(i).condition();
      if (condition != null) {
        clauses.add(
            sites.size() == 1
                ? condition
                : "(" + Field.SITE + " != " + i + " || " + condition + ")");
      }
    }
    return clauses.isEmpty() ? null : String.join(" && ", clauses);
  }
}

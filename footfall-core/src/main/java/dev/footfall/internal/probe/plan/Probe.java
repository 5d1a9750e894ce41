package dev.footfall.internal.probe.plan;

import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One event of the kernel, however many sites it has.
 *
 * @param shownAs its name, or that of the probe before it if it has the rest of that one's sites
 * @param spec what the user wrote
 * @param isKernelReturn whether the kernel is to fire it by replacing the return address
 */
public record Probe(
    String name,
    String shownAs,
    String spec,
    Role role,
    boolean isKernelReturn,
    List<Field> fields,
    List<ProbedInstruction> sites) {

  /** What the hits are for. */
  public enum Role {
    COUNT,
    ALLOCATION,
    /** Starts a call's clock. The exits that follow it in the plan stop it. */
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

  /**
   * The event filter that drops the firings of branches that are not taken, or null. The kernel
   * takes one page, so it has a clause for each kind of condition and not for each site.
   */
  public @Nullable String filter() {
    Set<String> clauses = new LinkedHashSet<>();
    for (ProbedInstruction site : sites) {
      Condition condition = site.condition();
      if (condition != null) {
        clauses.add(
            sites.size() == 1
                ? condition.filter()
                : "("
                    + Field.CONDITION
                    + " != "
                    + condition.number()
                    + " || "
                    + condition.filter()
                    + ")");
      }
    }
    return clauses.isEmpty() ? null : String.join(" && ", clauses);
  }

  public boolean has(Use use) {
    return sites.stream().anyMatch(site -> site.use() == use);
  }

  /** Whether the kernel's count of its firings is the count of its hits. */
  public boolean countsEveryFiring() {
    return sites.stream().allMatch(site -> site.use().isHit());
  }

  /** Whether that count is all that a summary needs. */
  public boolean isPlainCount() {
    return role == Role.COUNT
        && countsEveryFiring()
        && fields.stream().noneMatch(Field::isArgument)
        && sites.stream().map(ProbedInstruction::function).distinct().count() == 1;
  }
}

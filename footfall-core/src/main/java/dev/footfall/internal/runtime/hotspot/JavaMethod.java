package dev.footfall.internal.runtime.hotspot;

import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Java method, with nothing that ties it to one run.
 *
 * @param name as {@code pkg.Class.method}
 * @param descriptor as in a class file, for example {@code (I)V}
 * @param file the source file under its package's directories, or null if unknown
 * @param lines in the class file's order, which need not be that of the bytecode
 */
public record JavaMethod(String name, String descriptor, @Nullable String file, List<Line> lines) {
  /** The bytecode from {@code bci} on is from source line {@code number}. */
  public record Line(int bci, int number) {}

  /** As {@code equals}, which costs tens of milliseconds on first use. */
  boolean isSameAs(JavaMethod other) {
    boolean same =
        name.equals(other.name)
            && descriptor.equals(other.descriptor)
            && Objects.equals(file, other.file)
            && lines.size() == other.lines.size();
    for (int i = 0; same && i < lines.size(); i++) {
      Line theirs = other.lines.get(i);
      same = lines.get(i).bci == theirs.bci && lines.get(i).number == theirs.number;
    }
    return same;
  }

  /** The source line of a bytecode index, or 0. A negative index stands for the method's entry. */
  public int lineAt(int bci) {
    int wanted = Math.max(bci, 0);
    Line best = null;
    for (Line line : lines) {
      if (line.bci == wanted) {
        return line.number;
      }
      if (line.bci < wanted && (best == null || line.bci >= best.bci)) {
        best = line;
      }
    }
    return best == null ? 0 : best.number;
  }

  public SourceFrame frameAt(int bci, boolean inlined) {
    return new SourceFrame(name, file, lineAt(bci), inlined);
  }
}

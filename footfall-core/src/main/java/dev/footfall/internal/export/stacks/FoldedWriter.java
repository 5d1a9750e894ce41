package dev.footfall.internal.export.stacks;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.stacks.CallTree;
import dev.footfall.internal.model.stacks.StackProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Writes one line {@code comm;root;...;leaf WEIGHT} for each distinct stack. */
public final class FoldedWriter {
  private final CallTree<String> tree;
  private final OutputStream out;
  private final long @Nullable [] baseline;
  private final byte[][] encodedLabels;
  private final IntArrayList pathEnds = new IntArrayList();
  private byte[] path = new byte[4096];

  private FoldedWriter(CallTree<String> tree, long @Nullable [] baseline, OutputStream out) {
    this.baseline = baseline;
    this.tree = tree;
    this.out = out;
    encodedLabels = new byte[tree.labels().size()][];
    for (int i = 0; i < encodedLabels.length; i++) {
      // The format has no escapes, so a separator inside a name has to give way.
      encodedLabels[i] = tree.labels().get(i).replace(';', ':').getBytes(UTF_8);
    }
  }

  public static void write(StackProfile profile, boolean lines, OutputStream out)
      throws IOException {
    CallTree<String> tree = new CallTree<>(profile, new FrameLabels(lines));
    tree.walk(Comparator.naturalOrder(), false, new FoldedWriter(tree, null, out)::visit);
  }

  /**
   * Writes two weights on each line, the earlier first, as differential flame graph tools read
   * them.
   */
  public static void write(Comparison comparison, OutputStream out) throws IOException {
    CallTree<String> tree = new CallTree<>(comparison.profile(), new FrameLabels(false));
    long[] baseline = new long[tree.size()];
    for (int stack = 0; stack < comparison.baseline().size(); stack++) {
      baseline[tree.nodeOf(stack)] += comparison.baseline().get(stack);
    }
    tree.walk(Comparator.naturalOrder(), false, new FoldedWriter(tree, baseline, out)::visit);
  }

  private boolean visit(int node, int depth) throws IOException {
    byte[] label = encodedLabels[tree.label(node)];
    int parentEnd = depth == 0 ? 0 : pathEnds.get(depth - 1);
    int start = parentEnd == 0 ? 0 : parentEnd + 1; // an imported stack may have no command
    int end = start + label.length;
    if (end >= path.length) {
      path = Arrays.copyOf(path, 2 * end);
    }
    if (start > 0) {
      path[start - 1] = ';';
    }
    System.arraycopy(label, 0, path, start, label.length);
    pathEnds.resize(depth);
    pathEnds.add(end);
    if (tree.self(node) != 0 || (baseline != null && baseline[node] != 0)) {
      out.write(path, 0, end);
      String earlier = baseline == null ? " " : " " + baseline[node] + " ";
      out.write((earlier + tree.self(node) + "\n").getBytes(US_ASCII));
    }
    return true;
  }
}

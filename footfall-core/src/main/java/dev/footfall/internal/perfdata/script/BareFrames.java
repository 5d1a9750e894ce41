package dev.footfall.internal.perfdata.script;

import static dev.footfall.internal.perfdata.script.PlainBranches.WORDS;

import dev.footfall.internal.model.stacks.StackLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows by their bytes the lines of call chains that are only a tab and a padded address, as in the
 * texts that are made for a compiler's profile.
 */
final class BareFrames {
  /** With the tab, and without the line end. */
  private static final int LINE_LENGTH = 1 + 2 * Long.BYTES;

  private static final int SLOT_BITS = 14;

  private final long[] texts = new long[2 << SLOT_BITS];
  private final @Nullable ScriptFrame[] frames = new ScriptFrame[1 << SLOT_BITS];

  /** Notes the frame of a line that starts with a tab. */
  void learn(byte[] text, int lineStart, int lineEnd, ScriptFrame frame) {
    if (lineEnd - lineStart == LINE_LENGTH) {
      long left = (long) WORDS.get(text, lineStart + 1);
      long right = (long) WORDS.get(text, lineStart + 1 + Long.BYTES);
      int slot = slotOf(right);
      texts[2 * slot] = left;
      texts[2 * slot + 1] = right;
      frames[slot] = frame;
    }
  }

  /** Adds the known lines that follow a line's end, and returns the end of the last. */
  int read(byte[] text, int lineEnd, int limit, List<ScriptFrame> chain) {
    int end = lineEnd;
    for (int room = StackLimits.MOST_FRAMES - chain.size(); room > 0; room--) {
      int next = end + 1 + LINE_LENGTH;
      if (next >= limit || text[end] != '\n' || text[end + 1] != '\t' || text[next] != '\n') {
        break;
      }
      long left = (long) WORDS.get(text, end + 2);
      long right = (long) WORDS.get(text, end + 2 + Long.BYTES);
      int slot = slotOf(right);
      ScriptFrame frame = frames[slot];
      if (frame == null || texts[2 * slot] != left || texts[2 * slot + 1] != right) {
        break;
      }
      chain.add(frame);
      end = next;
    }
    return end;
  }

  private static int slotOf(long lastDigits) {
    long hash = (lastDigits ^ (lastDigits >>> 29)) * 0x9e3779b97f4a7c15L;
    return (int) (hash >>> (Long.SIZE - SLOT_BITS));
  }
}

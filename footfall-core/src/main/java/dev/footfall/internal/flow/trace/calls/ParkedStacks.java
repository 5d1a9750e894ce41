package dev.footfall.internal.flow.trace.calls;

import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The stacks that the threads of one process have switched away from, by the addresses at which
 * they can be taken up again. A stack stays until it is known to have been.
 */
final class ParkedStacks {
  private static final int MOST_AT_AN_ADDRESS = 1024;
  private static final int MOST_FRAMES = 1 << 21;

  /** Stands for the stacks that there was no room for. */
  static final Candidate UNKNOWN = new Candidate(new Parked(List.of()), 0);

  /** Frames, oldest first, and at most how many parked stacks have just these. */
  static final class Parked {
    final List<ShadowStack.Saved> frames;
    private int count;

    private Parked(List<ShadowStack.Saved> frames) {
      this.frames = frames;
    }
  }

  /** The oldest {@code depth} frames of a parked stack, which the flow may have gone on in. */
  record Candidate(Parked stack, int depth) {
    List<ShadowStack.Saved> frames() {
      return stack.frames.subList(0, depth);
    }

    /** Whether the frame above these was the stack's last, and so did the switching itself. */
    boolean resumesAtTop() {
      return depth == stack.frames.size() - 1;
    }

    Candidate withDepth(int newDepth) {
      return new Candidate(stack, newDepth);
    }
  }

  private final Map<List<ShadowStack.Saved>, Parked> byFrames = new HashMap<>();
  private final Map<Long, Set<Candidate>> byAddress = new HashMap<>();
  private int frameCount;

  void park(List<ShadowStack.Saved> frames) {
    Parked stack = byFrames.get(frames);
    if (stack == null) {
      stack = new Parked(frames);
      boolean isKept = false;
      for (Map.Entry<Long, Candidate> way : waysInto(stack)) {
        Set<Candidate> others = byAddress.computeIfAbsent(way.getKey(), _ -> new LinkedHashSet<>());
        boolean hasRoom = others.size() < MOST_AT_AN_ADDRESS && frameCount < MOST_FRAMES;
        others.add(hasRoom ? way.getValue() : UNKNOWN);
        isKept |= hasRoom;
      }
      if (isKept) {
        byFrames.put(frames, stack);
        frameCount += frames.size();
      }
    }
    stack.count++;
  }

  List<Candidate> resumableAt(long address) {
    Set<Candidate> found = byAddress.get(address);
    return found == null ? List.of() : new ArrayList<>(found);
  }

  /** One of the stacks with these frames has been taken up. */
  void remove(Parked stack) {
    if (--stack.count == 0 && byFrames.remove(stack.frames, stack)) {
      frameCount -= stack.frames.size();
      for (Map.Entry<Long, Candidate> way : waysInto(stack)) {
        byAddress.computeIfPresent(
            way.getKey(), (_, all) -> all.remove(way.getValue()) && all.isEmpty() ? null : all);
      }
    }
  }

  /** A stack goes on where a frame that switched stacks returns to, or where a longjmp lands. */
  private static List<Map.Entry<Long, Candidate>> waysInto(Parked stack) {
    List<Map.Entry<Long, Candidate>> ways = new ArrayList<>();
    for (int level = 0; level < stack.frames.size(); level++) {
      ShadowStack.Saved frame = stack.frames.get(level);
      if (frame.loadedStack() && frame.returnAddress() != NO_ADDRESS && level > 0) {
        ways.add(Map.entry(frame.returnAddress(), new Candidate(stack, level)));
      }
      if (frame.landing() != NO_ADDRESS) {
        ways.add(Map.entry(frame.landing(), new Candidate(stack, level + 1)));
      }
    }
    return ways;
  }
}

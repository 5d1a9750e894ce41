package dev.footfall.internal.capture.stacks;

import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.StackMemory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sample's stack, which goes on above a {@link Joint} once the walk has returned through that.
 */
final class JoinedStack implements StackMemory {
  private final List<Joint> joints = new ArrayList<>();
  private final ReturnSlots slots = new ReturnSlots();
  private @Nullable Joint passed;

  /** Starts on a sample. Returns whether any of its thread's joints holds for it. */
  boolean begin(List<Joint> ofThread, long time) {
    joints.clear();
    for (Joint joint : ofThread) {
      if (joint.holdsAt(time)) {
        joints.add(joint);
      }
    }
    slots.clear();
    passed = null;
    return !joints.isEmpty();
  }

  /** The joint through which the last walk went. */
  @Nullable Joint passed() {
    return passed;
  }

  @Override
  public long load(long address, long copied) {
    if (passed != null) {
      return copied != UNKNOWN ? copied : passed.pages.wordAt(address);
    }
    long word = copied;
    for (int i = 0; word == UNKNOWN && i < joints.size(); i++) {
      Joint joint = joints.get(i);
      if (address == joint.slot || address == joint.slot - Joint.BELOW_SLOT) {
        word = joint.pages.wordAt(address);
      }
    }
    return slots.loaded(address, word);
  }

  @Override
  public void reached(StackFrame caller) {
    long slot = passed == null ? slots.slotOf(caller) : ReturnSlots.NONE;
    for (int i = 0; slot != ReturnSlots.NONE && i < joints.size(); i++) {
      // Another thread or the kernel may have written it, which the watchpoint does not see.
      if (joints.get(i).slot == slot && joints.get(i).pages.wordAt(slot) == caller.load(slot)) {
        passed = joints.get(i);
      }
    }
  }
}

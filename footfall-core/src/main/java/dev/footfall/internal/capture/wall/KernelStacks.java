package dev.footfall.internal.capture.wall;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.symbols.Kallsyms;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adds the kernel's frames to a wait, for a user who may read {@code /proc/PID/task/TID/stack}.
 * That file has names and no addresses, so each is looked up in the kernel's symbols.
 */
final class KernelStacks {
  /** As in {@code [<0>] io_schedule+0x46/0x70}: a function, the offset in it, and its size. */
  private static final Pattern FRAME =
      Pattern.compile("] ([^+\\s]+)\\+0x(\\p{XDigit}{1,8})/0x(\\p{XDigit}{1,8})");

  private final Lazy<LongLongHashMap> addresses = new Lazy<>(KernelStacks::readSymbols);
  private final boolean isReadable;

  /** Without {@code samplesKernel}, the recording cannot name the kernel's addresses. */
  KernelStacks(boolean samplesKernel) {
    isReadable = samplesKernel && KernelFiles.text("/proc/thread-self/stack") != null;
  }

  /** Empty where the system call says all that the kernel's frames would. */
  String read(String task, WallState reason) {
    boolean tellsMore =
        reason == WallState.DISK || reason == WallState.PAGE_FAULT || reason == WallState.OTHER;
    String text = isReadable && tellsMore ? KernelFiles.text(task + "/stack") : null;
    return text == null ? "" : text;
  }

  /** The user's stack under the frames that {@link #read} gave, which may also tell the reason. */
  WallStack addTo(WallStack user, String text) {
    LongArrayList chain = LongArrayList.from(CpuMode.MARKER_KERNEL);
    WallState state = user.state;
    for (Matcher frame = FRAME.matcher(text); frame.find(); ) {
      long function =
          addresses.get().get(keyOf(frame.group(1), Long.parseLong(frame.group(3), 16)));
      if (function != 0) {
        chain.add(function + Long.parseLong(frame.group(2), 16));
      }
      if (frame.group(1).equals("handle_mm_fault")) {
        state = WallState.PAGE_FAULT;
      } else if (state == WallState.OTHER && frame.group(1).matches("io_schedule.*|folio_wait.*")) {
        state = WallState.DISK;
      }
    }
    if (chain.size() == 1) {
      return user.as(state);
    }
    chain.add(user.chain);
    return new WallStack(state, CpuMode.KERNEL, chain.get(1), chain.toArray());
  }

  private static LongLongHashMap readSymbols() {
    LongLongHashMap found = new LongLongHashMap();
    byte[] list = KernelFiles.bytes("/proc/kallsyms");
    if (list != null) {
      new Kallsyms(Bytes.of("/proc/kallsyms", list), "")
          .forEachFunction(it -> found.put(keyOf(it.name(), it.size()), it.address()));
    }
    return found;
  }

  /** The size tells functions of one name apart. The names themselves would take megabytes. */
  private static long keyOf(String name, long size) {
    return (long) name.hashCode() << Integer.SIZE ^ size;
  }
}

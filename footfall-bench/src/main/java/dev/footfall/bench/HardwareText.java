package dev.footfall.bench;

import com.carrotsearch.hppc.LongStack;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StoredChain;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts emulated bursts into the overlapping samples of 32 branches that hardware would give, each
 * with its own call chain, and prints them as {@code perf script} would.
 */
final class HardwareText {
  /** How many bursts a recording has depends on the machine. */
  private static final long MOST_BYTES = 500_000_000;

  private static final int BRANCHES = 32;
  private static final int STRIDE = 3;
  private static final int LONGEST_CALL = 7;
  private static final byte RETURN = (byte) 0xc3;
  private static final Pattern MAPPING = Pattern.compile("\\[(\\w+)\\((\\w+)\\) @ (\\w+) ");

  private final byte[] file;
  private final String event;
  private final long start;
  private final long size;
  private final long offset;

  /** {@code event} is the line that maps the binary's code. */
  HardwareText(Path binary, String event) throws IOException {
    Matcher mapping = MAPPING.matcher(event);
    if (!mapping.find()) {
      throw new IOException("not a mapping: " + event);
    }
    this.event = event;
    file = Files.readAllBytes(binary);
    start = Long.decode(mapping.group(1));
    size = Long.decode(mapping.group(2));
    offset = Long.decode(mapping.group(3));
  }

  void write(Path recording, boolean withChains, Path text) throws IOException {
    PerfData data = PerfData.open(recording, new Diagnostics());
    Sample sample = data.newSample();
    AtomicLong written = new AtomicLong();
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(text))) {
      out.println(event);
      data.forEachInTimeOrder(record -> {
        if (record.type() == RecordType.SAMPLE && written.get() < MOST_BYTES) {
          StringBuilder burst = cut(sample.read(record), withChains);
          out.append(burst);
          written.addAndGet(burst.length());
        }
      });
    }
  }

  private StringBuilder cut(Sample burst, boolean withChains) {
    LongStack callers = new LongStack();
    for (int i = burst.callChainLength() - 1; i > 1; i--) { // a marker and the leaf come first
      if (!CpuMode.isMarker(burst.callChain(i)) && !StoredChain.isCut(burst.callChain(i))) {
        callers.push(burst.callChain(i));
      }
    }
    StringBuilder text = new StringBuilder();
    for (int newest = 0; newest + BRANCHES <= burst.branchCount(); newest++) {
      if (newest % STRIDE == 0) {
        print(burst, newest, withChains ? callers.toArray() : null, text);
      }
      long from = burst.branchFrom(newest);
      long to = burst.branchTo(newest);
      if (isInside(from) ? file[(int) (from - start + offset)] == RETURN : isInside(to)) {
        callers.push(to);
      } else if (!callers.isEmpty()
          && callers.peek() > from
          && callers.peek() - from <= LONGEST_CALL) {
        callers.pop();
      }
    }
    return text;
  }

  private static void print(
      Sample burst, int newest, long @Nullable [] callers, StringBuilder text) {
    String leaf = Long.toHexString(burst.branchTo(newest));
    if (callers == null) {
      text.append("    ").append(leaf);
    } else {
      text.append("\n\t    ").append(leaf).append('\n');
      for (int i = callers.length - 1; i >= 0; i--) {
        text.append("\t    ").append(Long.toHexString(callers[i])).append('\n');
      }
    }
    for (int i = newest; i < newest + BRANCHES; i++) {
      text.append(" 0x").append(Long.toHexString(burst.branchFrom(i)));
      text.append("/0x").append(Long.toHexString(burst.branchTo(i))).append("/P/-/-/0 ");
    }
    text.append('\n');
  }

  private boolean isInside(long address) {
    return address >= start && address - start < size;
  }
}

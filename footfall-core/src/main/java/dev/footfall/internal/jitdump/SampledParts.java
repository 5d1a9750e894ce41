package dev.footfall.internal.jitdump;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.jitdump.LiveParts.Code;
import dev.footfall.internal.jitdump.LiveParts.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the parts of a growing jitdump that samples need. Put together, they are a dump with only
 * those functions, though not in their first order.
 *
 * <p>Tell it of a sample before it follows what was written after the sample. The function's own
 * record may come long after, since the writer buffers.
 */
public final class SampledParts {
  /** More than a writer holds back. V8's buffer has 2 MB. */
  private static final long MOST_BUFFERED = 4 << 20;

  private final LiveParts live = new LiveParts(false, this::loaded);

  /** For each sampled address, the offset in the file before which its function's record lies. */
  private final TreeMap<Long, Long> awaited = new TreeMap<>();

  /** Where the parts start that have been chosen for the current file of the recording. */
  private final LongHashSet chosen = new LongHashSet();

  private final List<Part> due = new ArrayList<>();
  private @Nullable Code newest;
  private long unparsedEnd;

  public LiveParts live() {
    return live;
  }

  /** {@code fileSize} was taken after the sample. */
  public void sampled(long address, long fileSize) {
    awaited.put(address, fileSize + MOST_BUFFERED);
    Code code = live.at(address);
    if (code != null) {
      choose(code.part());
    }
  }

  /** Takes the next bytes of the file. */
  public void follow(byte[] more) {
    live.follow(more);
    Part unparsed = live.unparsed();
    awaited.values().removeIf(before -> before < unparsed.end());
    chooseNewest();
    if (unparsed.start() < unparsed.end()) {
      due.add(new Part(Math.max(unparsedEnd, unparsed.start()), unparsed.end()));
      unparsedEnd = unparsed.end();
    }
  }

  /** What has been chosen since the last call. */
  public List<Part> take() {
    List<Part> parts = List.copyOf(due);
    due.clear();
    return parts;
  }

  /** A new file of the recording has nothing yet, and earlier samples need nothing of it. */
  public void beginAgain() {
    awaited.clear();
    chosen.release();
    due.clear();
    unparsedEnd = 0;
    chooseNewest();
  }

  /** A reader takes the functions after this one from the perf map. */
  private void chooseNewest() {
    if (newest != null) {
      choose(newest.part());
    }
  }

  private void loaded(Code code) {
    newest = code;
    for (Map.Entry<Long, Long> sample :
        awaited.subMap(code.address(), code.endAddress()).entrySet()) {
      if (code.part().start() <= sample.getValue()) {
        choose(code.part());
        return;
      }
    }
  }

  private void choose(Part part) {
    if (chosen.isEmpty()) {
      due.add(live.header());
    }
    if (chosen.add(part.start())) {
      due.add(part);
    }
  }
}

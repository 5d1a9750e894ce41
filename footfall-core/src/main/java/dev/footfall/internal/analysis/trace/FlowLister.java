package dev.footfall.internal.analysis.trace;

import dev.footfall.inspect.Syntax;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.FlowGap;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.model.trace.TraceListing;
import dev.footfall.internal.pt.PacketEvent;
import org.jspecify.annotations.Nullable;

/** Lists the instructions or the blocks that ran, with the events between them. */
public final class FlowLister implements FlowListener {
  /**
   * What to list.
   *
   * @param syntax how to disassemble, or null not to
   */
  public record Options(
      boolean blocks, boolean names, boolean demangle, @Nullable Syntax syntax, boolean times) {}

  private final TraceInput input;
  private final Options options;
  private final TraceListing listing;
  private final Remarks remarks;
  private ThreadId thread = ThreadId.SOLE;
  private ThreadId listedThread = ThreadId.SOLE;
  private long time = Long.MAX_VALUE;
  private long listedTime = Long.MAX_VALUE;

  private FlowLister(TraceInput input, Options options, TraceListing listing, Remarks remarks) {
    this.input = input;
    this.options = options;
    this.listing = listing;
    this.remarks = remarks;
  }

  public static void list(
      TraceInput input, SampleFilter filter, Options options, TraceListing listing) {
    input.decode(filter, new FlowLister(input, options, listing, new Remarks(options)));
  }

  @Override
  public boolean wantsTime() {
    return options.times() || !input.isRaw();
  }

  @Override
  public void thread(ThreadId next) {
    thread = next;
  }

  @Override
  public void time(long now) {
    time = now;
  }

  @Override
  public void run(Run run) {
    listCircumstances();
    String[][] lines = run.memo() instanceof String[][] known ? known : remarksOf(run);
    for (int i = 0; i < run.size(); i++) {
      DecodedBlock block = run.block(i);
      if (options.blocks()) {
        listing.block(block.address(), block.last(), block.instructions(), lines[i][0]);
      } else {
        long address = block.address();
        for (int j = 0; j < block.instructions(); address += block.sizeOf(j++)) {
          listing.instruction(address, lines[i][j]);
        }
      }
    }
  }

  @Override
  public void event(PacketEvent event) {
    listCircumstances();
    listing.event(event.text());
  }

  @Override
  public void gap(FlowGap gap) {
    listCircumstances();
    listing.event(gap.text());
  }

  private void listCircumstances() {
    if (!thread.equals(listedThread)) {
      listedThread = thread;
      listing.event(
          "thread "
              + thread.pid()
              + "/"
              + thread.tid()
              + " "
              + input.label(thread, time).command());
    }
    if (options.times() && time != listedTime) {
      listedTime = time;
      listing.event("time " + time);
    }
  }

  private String[][] remarksOf(Run run) {
    String[][] lines = new String[run.size()][];
    for (int i = 0; i < lines.length; i++) {
      lines[i] = remarks.of(run.block(i));
    }
    run.setMemo(lines);
    return lines;
  }
}

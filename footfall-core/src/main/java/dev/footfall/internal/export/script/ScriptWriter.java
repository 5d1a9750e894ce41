package dev.footfall.internal.export.script;

import dev.footfall.internal.model.script.ListedEvent;
import dev.footfall.internal.model.script.ListedSample;
import dev.footfall.internal.model.script.SampleListener;
import dev.footfall.internal.model.script.ScriptField;
import dev.footfall.internal.model.script.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Writes samples as perf 6.1's {@code perf script} does, column for column. */
public final class ScriptWriter implements SampleListener {
  /**
   * How numbers are shown.
   *
   * @param runTimeAddresses false shows a frame of a call chain by its offset in its file
   */
  public record Style(boolean nanoseconds, boolean runTimeAddresses) {}

  private static final int DRAIN_SIZE = 1 << 16;
  private static final int COMMAND_WIDTH = 16;
  private static final int ID_WIDTH = 5;
  private static final int CPU_WIDTH = 3;
  private static final int SECONDS_WIDTH = 5;
  private static final int PERIOD_WIDTH = 10;
  private static final int WEIGHT_WIDTH = 16;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final String HEADER_RULE = "# ========";

  private final OutputStream target;
  private final Style style;
  private final LineBuffer out = new LineBuffer();
  private final byte[][] eventColumns;
  private final SiteText[] siteTexts;
  private String command = "";
  private byte[] encodedCommand = new byte[0];

  public ScriptWriter(List<ListedEvent> events, Style style, OutputStream target) {
    this.target = target;
    this.style = style;
    int width = 0;
    for (ListedEvent event : events) {
      width = Math.max(width, event.name().length());
    }
    eventColumns = new byte[events.size()][];
    siteTexts = new SiteText[events.size()];
    for (ListedEvent event : events) {
      String padding = " ".repeat(width - event.name().length());
      eventColumns[event.index()] = LineBuffer.encode(padding + event.name() + ": ");
      siteTexts[event.index()] = new SiteText(event, style.runTimeAddresses(), out);
    }
  }

  @Override
  public void header(List<String> lines) {
    out.add(HEADER_RULE).add('\n');
    lines.forEach(line -> out.add("# ").add(line).add('\n'));
    out.add(HEADER_RULE).add('\n').add('#');
    endLine();
  }

  @Override
  public void sideband(ListedEvent event, ListedSample.Origin origin, String description) {
    origin(event, origin);
    out.add(description);
    endLine();
  }

  @Override
  public void sample(ListedSample sample) {
    ListedEvent event = sample.event();
    SiteText sites = siteTexts[event.index()];
    origin(event, sample.origin());
    measures(sample, sites);
    if (event.shows(ScriptField.IP)) {
      if (event.chains()) {
        out.add('\n');
      }
      for (int level = 0; level < sample.depth(); level++) {
        sites.frame(sample.address(level), sample.site(level));
      }
    }
    if (event.shows(ScriptField.BRSTACK) || event.shows(ScriptField.BRSTACKSYM)) {
      branches(sample, sites);
    }
    endLine();
  }

  /** Writes what is still held. */
  public void finish() throws IOException {
    out.drainTo(target);
  }

  private void origin(ListedEvent event, ListedSample.Origin origin) {
    if (event.shows(ScriptField.COMM)) {
      if (!command.equals(origin.command())) {
        command = origin.command();
        encodedCommand = LineBuffer.encode(command);
      }
      out.repeat(' ', event.chains() ? 0 : COMMAND_WIDTH - encodedCommand.length);
      out.add(encodedCommand).add(' ');
    }
    ids(event.shows(ScriptField.PID), event.shows(ScriptField.TID), origin);
    if (event.shows(ScriptField.CPU)) {
      out.add('[').decimal(origin.cpu(), CPU_WIDTH, '0').add(']').add(' ');
    }
    if (event.shows(ScriptField.TIME)) {
      time(origin.time());
    }
  }

  private void ids(boolean pid, boolean tid, ListedSample.Origin origin) {
    if (pid && tid) {
      int start = out.decimal(origin.pid(), ID_WIDTH, ' ').add('/').size();
      out.decimal(origin.tid(), 0, ' ').repeat(' ', start + ID_WIDTH - out.size()).add(' ');
    } else if (pid || tid) {
      out.decimal(pid ? origin.pid() : origin.tid(), ID_WIDTH, ' ').add(' ');
    }
  }

  private void time(long time) {
    long nanos = Long.remainderUnsigned(time, NANOS_PER_SECOND);
    out.decimal(Long.divideUnsigned(time, NANOS_PER_SECOND), SECONDS_WIDTH, ' ').add('.');
    if (style.nanoseconds()) {
      out.decimal(nanos, 9, '0');
    } else {
      out.decimal(nanos / 1000, 6, '0');
    }
    out.add(':').add(' ');
  }

  private void measures(ListedSample sample, SiteText sites) {
    ListedEvent event = sample.event();
    if (event.shows(ScriptField.PERIOD)) {
      out.decimal(sample.period(), PERIOD_WIDTH, ' ').add(' ');
    }
    if (event.shows(ScriptField.EVENT)) {
      out.add(eventColumns[event.index()]);
    }
    if (event.shows(ScriptField.TRACE)) {
      out.add(sample.trace());
    }
    if (event.shows(ScriptField.ADDR)) {
      out.hex(sample.dataAddress(), SiteText.ADDRESS_WIDTH);
      Site data = sample.dataSite();
      if (data != null) {
        sites.functionAndFile(data);
      }
    }
    if (event.shows(ScriptField.WEIGHT)) {
      out.decimal(sample.weight(), WEIGHT_WIDTH, ' ');
    }
  }

  private void branches(ListedSample sample, SiteText sites) {
    boolean named = !sample.event().shows(ScriptField.BRSTACK);
    for (int i = 0; i < sample.branchCount(); i++) {
      ListedSample.Branch branch = sample.branch(i);
      out.repeat(' ', named ? 0 : 1);
      branchEnd(sample, branch.from(), named, sites);
      branchEnd(sample, branch.to(), named, sites);
      out.add(branch.prediction()).add('/');
      out.add(branch.inTransaction() ? 'X' : '-').add('/');
      out.add(branch.aborted() ? 'A' : '-').add('/');
      out.decimal(branch.cycles(), 0, ' ').add('/').add(branch.kind()).add(' ');
    }
  }

  private void branchEnd(ListedSample sample, long address, boolean named, SiteText sites) {
    if (!named) {
      out.add('0').add('x').hex(address, 0);
    }
    if (named || sample.event().shows(ScriptField.DSO)) {
      sites.branchEnd(sample.branchSite(address), named);
    }
    out.add('/');
  }

  private void endLine() {
    out.add('\n');
    if (out.size() >= DRAIN_SIZE) {
      try {
        out.drainTo(target);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}

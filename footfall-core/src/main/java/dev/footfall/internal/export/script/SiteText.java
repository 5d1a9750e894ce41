package dev.footfall.internal.export.script;

import dev.footfall.internal.model.script.ListedEvent;
import dev.footfall.internal.model.script.ScriptField;
import dev.footfall.internal.model.script.Site;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the sites of one event's samples. A frame that was printed before is only copied. */
final class SiteText {
  static final int ADDRESS_WIDTH = 16;

  private static final String INLINED = " (inlined)";

  private final ListedEvent event;
  private final LineBuffer out;
  private final boolean fileOffsets;
  private byte[] @Nullable [] printed = new byte[0][];
  private long[] printedAddresses = new long[0];

  SiteText(ListedEvent event, boolean runTimeAddresses, LineBuffer out) {
    this.event = event;
    this.out = out;
    this.fileOffsets = event.chains() && !runTimeAddresses;
  }

  /** The lines of a frame in a call chain or, if the event shows none, the sample's own address. */
  void frame(long runTimeAddress, Site site) {
    long address = fileOffsets && site.fileOffset() != -1 ? site.fileOffset() : runTimeAddress;
    if (site.number() >= printed.length) {
      printed = Arrays.copyOf(printed, 2 * site.number() + 1);
      printedAddresses = Arrays.copyOf(printedAddresses, printed.length);
    }
    byte[] before = printed[site.number()];
    if (before != null && printedAddresses[site.number()] == address) {
      out.add(before);
      return;
    }
    int start = out.size();
    if (event.chains()) {
      chainLines(address, site);
    } else {
      out.add(' ').hex(address, ADDRESS_WIDTH);
      functionAndFile(site);
      source(site.levels().getFirst());
    }
    printed[site.number()] = out.since(start);
    printedAddresses[site.number()] = address;
  }

  void functionAndFile(Site site) {
    function(site.function(), site);
    if (event.shows(ScriptField.DSO)) {
      file(site, " (");
    }
  }

  /** One end of a branch, by its address or by its name. */
  void branchEnd(Site site, boolean named) {
    if (named) {
      symbol(site.function(), site, true);
    }
    if (event.shows(ScriptField.DSO)) {
      file(site, "(");
    }
  }

  private void chainLines(long address, Site site) {
    List<Site.Level> levels = site.levels();
    for (Site.Level level : levels.subList(0, levels.size() - 1)) {
      out.add('\t').hex(address, ADDRESS_WIDTH);
      function(level.function(), site);
      source(level);
      out.add(INLINED).add('\n');
    }
    out.add('\t').hex(address, ADDRESS_WIDTH);
    functionAndFile(site);
    source(levels.getLast());
    out.add('\n');
  }

  private void function(@Nullable String name, Site site) {
    if (event.shows(ScriptField.SYM)) {
      out.add(' ');
      symbol(name, site, event.shows(ScriptField.SYMOFF));
    }
  }

  private void symbol(@Nullable String name, Site site, boolean withOffset) {
    out.add(name == null ? "[unknown]" : name);
    if (name != null && withOffset) {
      out.add("+0x").hex(site.symbolOffset(), 0);
    }
  }

  private void file(Site site, String opening) {
    out.add(opening).add(site.file()).add(')');
  }

  private void source(Site.Level level) {
    String source = level.source();
    if (source != null) {
      out.add('\n').add("  ").add(source);
    }
  }
}

package dev.footfall.internal.export.pgo;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.CountSummary;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.FunctionGuid;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.model.branches.SourceProfile.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Writes LLVM's sample profile in its extensible binary format. */
public final class LlvmBinaryWriter {
  private static final long MAGIC = 0x5350524f46343204L; // "SPROF42", then the format's number
  private static final int VERSION = 103;
  private static final int TABLE_ENTRY_SIZE = 32;

  private static final int SUMMARY = 1;
  private static final int NAMES = 2;
  private static final int SYMBOLS = 3;
  private static final int FUNCTION_OFFSETS = 4;
  private static final int METADATA = 5;
  private static final int CONTEXTS = 6;
  private static final int FUNCTIONS = 32;

  // The upper half of a section's flags has a meaning of its own in each kind of section.
  private static final long SUMMARY_HAS_CONTEXTS = 1L << 33;
  private static final long SUMMARY_FLOW_SENSITIVE = 1L << 34;
  private static final long SUMMARY_PRE_INLINED = 1L << 36;
  private static final long SUMMARY_HAS_VTABLES = 1L << 37;
  private static final long NAMES_ARE_WHOLE_HASHES = 3L << 32;
  private static final long NAMES_HAVE_UNIQUE_SUFFIX = 1L << 34;
  private static final long OFFSETS_ARE_ORDERED = 1L << 32;
  private static final long METADATA_HAS_CHECKSUMS = 1L << 32;
  private static final long METADATA_HAS_ATTRIBUTES = 1L << 33;

  private record Section(int type, long flags, ByteSink content) {}

  private final SourceProfile profile;
  private final NameTable names;
  private final boolean withVtables;
  private final ByteSink functions = new ByteSink();

  private LlvmBinaryWriter(SourceProfile profile, boolean withVtables) {
    this.profile = profile;
    this.names = new NameTable(profile, withVtables);
    this.withVtables = withVtables;
  }

  public static void write(SourceProfile profile, boolean withVtables, OutputStream out)
      throws IOException {
    // Without the flag, compilers before LLVM 22 can read the file too.
    boolean flagged = withVtables && profile.hasVtables();
    List<Section> sections = new LlvmBinaryWriter(profile, flagged).sections();
    ByteSink header = new ByteSink().uleb128(MAGIC).uleb128(VERSION).u64(sections.size());
    long offset = header.size() + (long) TABLE_ENTRY_SIZE * sections.size();
    for (Section section : sections) {
      header.u64(section.type).u64(section.flags).u64(offset).u64(section.content.size());
      offset += section.content.size();
    }
    header.writeTo(out);
    for (Section section : sections) {
      section.content.writeTo(out);
    }
  }

  private List<Section> sections() {
    boolean hasContexts = profile.has(Trait.CONTEXTS);
    List<FunctionCounts> ordered = new ArrayList<>(profile.functions());
    if (hasContexts) {
      ordered.sort((a, b) -> CallFrame.compare(a.context(), b.context()));
    }
    ByteSink offsets = new ByteSink().uleb128(ordered.size());
    ByteSink metadata = new ByteSink();
    for (int i = 0; i < ordered.size(); i++) {
      FunctionCounts function = ordered.get(i);
      int number = hasContexts ? i : names.numberOf(function.name());
      offsets.uleb128(number).uleb128(functions.size());
      functions.uleb128(function.entries());
      body(number, function);
      describe(number, function, metadata);
    }
    List<Section> sections = new ArrayList<>(List.of(summary(), nameTable()));
    if (hasContexts) {
      sections.add(contextTable(ordered));
    }
    sections.add(new Section(FUNCTION_OFFSETS, hasContexts ? OFFSETS_ARE_ORDERED : 0, offsets));
    sections.add(new Section(FUNCTIONS, 0, functions));
    if (!profile.symbols().isEmpty()) {
      ByteSink symbols = new ByteSink();
      profile.symbols().forEach(symbols::cString);
      sections.add(new Section(SYMBOLS, 0, symbols));
    }
    long described =
        flag(Trait.PROBES, METADATA_HAS_CHECKSUMS)
            | (hasAttributes() ? METADATA_HAS_ATTRIBUTES : 0);
    if (described != 0) {
      sections.add(new Section(METADATA, described, metadata));
    }
    return sections;
  }

  private long flag(Trait trait, long flag) {
    return profile.has(trait) ? flag : 0;
  }

  private boolean hasAttributes() {
    return profile.has(Trait.CONTEXTS) || profile.has(Trait.PRE_INLINED);
  }

  private Section summary() {
    CountSummary summary = profile.summary();
    ByteSink out = new ByteSink().uleb128(summary.total()).uleb128(summary.largest());
    out.uleb128(summary.mostEntries()).uleb128(summary.counts()).uleb128(summary.functions());
    out.uleb128(summary.cutoffs().size());
    for (CountSummary.Cutoff cutoff : summary.cutoffs()) {
      out.uleb128(cutoff.millionths()).uleb128(cutoff.smallest()).uleb128(cutoff.needed());
    }
    long flags =
        flag(Trait.CONTEXTS, SUMMARY_HAS_CONTEXTS)
            | flag(Trait.FLOW_SENSITIVE, SUMMARY_FLOW_SENSITIVE)
            | flag(Trait.PRE_INLINED, SUMMARY_PRE_INLINED)
            | (withVtables ? SUMMARY_HAS_VTABLES : 0);
    return new Section(SUMMARY, flags, out);
  }

  private Section nameTable() {
    ByteSink table = new ByteSink().uleb128(names.names().size());
    boolean unique = false;
    for (String name : names.names()) {
      if (profile.has(Trait.HASHED_NAMES)) {
        table.u64(FunctionGuid.of(name));
      } else {
        table.cString(name);
      }
      unique |= name.contains(".__uniq.");
    }
    long flags = flag(Trait.HASHED_NAMES, NAMES_ARE_WHOLE_HASHES);
    return new Section(NAMES, unique ? flags | NAMES_HAVE_UNIQUE_SUFFIX : flags, table);
  }

  private Section contextTable(List<FunctionCounts> ordered) {
    ByteSink table = new ByteSink().uleb128(ordered.size());
    for (FunctionCounts function : ordered) {
      table.uleb128(function.context().size());
      for (CallFrame frame : function.context()) {
        table.uleb128(names.numberOf(frame.function())).uleb128(frame.line());
        table.uleb128(Integer.toUnsignedLong(frame.discriminator()));
      }
    }
    return new Section(CONTEXTS, 0, table);
  }

  private void describe(int number, FunctionCounts function, ByteSink metadata) {
    metadata.uleb128(number);
    if (profile.has(Trait.PROBES)) {
      metadata.uleb128(function.checksum());
    }
    if (hasAttributes()) {
      metadata.uleb128(function.attributes());
    }
    if (!profile.has(Trait.CONTEXTS)) {
      metadata.uleb128(function.inlinedCalls());
      for (Site site : function.sites()) {
        for (FunctionCounts callee : site.inlined()) {
          metadata.uleb128(site.line()).uleb128(site.discriminator());
          describe(names.numberOf(callee.name()), callee, metadata);
        }
      }
    }
  }

  private void body(int number, FunctionCounts function) {
    functions.uleb128(number).uleb128(function.total());
    functions.uleb128(function.countedSites());
    for (Site site : function.sites()) {
      if (site.hasCount()) {
        position(site).uleb128(site.count());
        namedCounts(site.targets());
      }
    }
    functions.uleb128(function.inlinedCalls());
    for (Site site : function.sites()) {
      for (FunctionCounts callee : site.inlined()) {
        position(site);
        body(names.numberOf(callee.name()), callee);
      }
    }
    if (withVtables) {
      List<Site> sites = function.sites().stream().filter(s -> !s.vtables().isEmpty()).toList();
      functions.uleb128(sites.size());
      for (Site site : sites) {
        position(site);
        namedCounts(site.vtables().entrySet());
      }
    }
  }

  private ByteSink position(Site site) {
    return functions.uleb128(site.line()).uleb128(site.discriminator());
  }

  private void namedCounts(Collection<Map.Entry<String, Long>> counts) {
    functions.uleb128(counts.size());
    for (Map.Entry<String, Long> count : counts) {
      functions.uleb128(names.numberOf(count.getKey())).uleb128(count.getValue());
    }
  }
}

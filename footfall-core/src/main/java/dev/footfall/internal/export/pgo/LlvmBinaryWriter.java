package dev.footfall.internal.export.pgo;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.SourceProfile;
import java.io.IOException;
import java.io.OutputStream;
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
  private static final int FUNCTION_OFFSETS = 4;
  private static final int FUNCTIONS = 32;

  // The upper half of a section's flags has a meaning of its own in each kind of section.
  private static final long SUMMARY_FLOW_SENSITIVE = 1L << 34;
  private static final long SUMMARY_HAS_VTABLES = 1L << 37;
  private static final long NAMES_HAVE_UNIQUE_SUFFIX = 1L << 34;

  private record Section(int type, long flags, ByteSink content) {}

  private final NameTable names;
  private final boolean withVtables;
  private final ByteSink functions = new ByteSink();

  private LlvmBinaryWriter(SourceProfile profile, boolean withVtables) {
    this.names = new NameTable(profile, withVtables);
    this.withVtables = withVtables;
  }

  public static void write(SourceProfile profile, boolean withVtables, OutputStream out)
      throws IOException {
    // Without the flag, compilers before LLVM 22 can read the file too.
    boolean flagged = withVtables && profile.hasVtables();
    List<Section> sections = new LlvmBinaryWriter(profile, flagged).sections(profile);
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

  private List<Section> sections(SourceProfile profile) {
    ByteSink offsets = new ByteSink().uleb128(profile.functions().size());
    for (FunctionCounts function : profile.functions()) {
      offsets.uleb128(names.numberOf(function.name())).uleb128(functions.size());
      functions.uleb128(function.entries());
      body(function);
    }
    ByteSink table = new ByteSink().uleb128(names.names().size());
    boolean unique = false;
    for (String name : names.names()) {
      table.cString(name);
      unique |= name.contains(".__uniq.");
    }
    long flags =
        (profile.flowSensitive() ? SUMMARY_FLOW_SENSITIVE : 0)
            | (withVtables ? SUMMARY_HAS_VTABLES : 0);
    return List.of(
        new Section(SUMMARY, flags, LlvmSummary.encode(profile)),
        new Section(NAMES, unique ? NAMES_HAVE_UNIQUE_SUFFIX : 0, table),
        new Section(FUNCTION_OFFSETS, 0, offsets),
        new Section(FUNCTIONS, 0, functions));
  }

  private void body(FunctionCounts function) {
    functions.uleb128(names.numberOf(function.name())).uleb128(function.total());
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
        body(callee);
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

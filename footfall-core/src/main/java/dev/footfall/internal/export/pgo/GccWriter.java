package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.branches.CountSummary;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.GccProfile;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.tables.Interner;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes GCC's AutoFDO file. Each release reads one version of it: 2 up to GCC 15, then 3. */
public final class GccWriter {
  private static final int MAGIC = 0x67636461; // "gcda"
  private static final long SUMMARY = 0xa8000000L;
  private static final long NAMES = 0xaa000000L;
  private static final long FUNCTIONS = 0xac000000L;
  private static final long MODULES = 0xae000000L;
  private static final int INDIRECT_CALL_HISTOGRAM = 7;
  private static final int LINE_SHIFT = 16;
  private static final int NO_FILE = -1;

  private final NameTable names;
  private final ByteSink functions = new ByteSink();

  private GccWriter(SourceProfile profile) {
    // GCC takes name 0 to mean none.
    names = new NameTable(profile, false, "");
  }

  public static void write(GccProfile whole, OutputStream out) throws IOException {
    SourceProfile profile = whole.counts();
    boolean isVersion3 = whole.version() >= 3;
    GccWriter writer = new GccWriter(profile);
    writer.functions.u32(profile.functions().size());
    for (FunctionCounts function : profile.functions()) {
      writer.functions.u64(function.entries());
      if (isVersion3) {
        writer.functions.u64(0); // when it first ran
      }
      writer.body(function);
    }
    ByteSink file = new ByteSink().u32(MAGIC).u32(whole.version()).u32(0);
    if (isVersion3) {
      summary(profile.summary(), file);
    }
    ByteSink table = writer.nameTable(isVersion3, whole.files());
    file.u32(NAMES).u32(table.size()).bytes(table);
    file.u32(FUNCTIONS).u32(writer.functions.size()).bytes(writer.functions);
    file.u32(MODULES).u32(Integer.BYTES).u32(0).writeTo(out);
  }

  private static void summary(CountSummary summary, ByteSink file) {
    file.u32(SUMMARY).u64(summary.total()).u64(summary.largest()).u64(summary.mostEntries());
    file.u64(summary.counts()).u64(summary.functions()).u64(summary.cutoffs().size());
    for (CountSummary.Cutoff cutoff : summary.cutoffs()) {
      file.u32(cutoff.millionths()).u64(cutoff.smallest()).u64(cutoff.needed());
    }
  }

  /** Version 3 can tie a name to a source file. One with no file matches in any. */
  private ByteSink nameTable(boolean hasFiles, Map<String, String> files) {
    ByteSink table = new ByteSink();
    Interner<String> numbers = new Interner<>();
    files.values().stream().sorted().forEach(numbers::intern);
    if (hasFiles) {
      table.u32(numbers.values().size());
      numbers.values().forEach(file -> string(file, table));
    }
    table.u32(names.names().size());
    for (String name : names.names()) {
      string(name, table);
      String file = files.get(name);
      if (hasFiles) {
        table.u32(file == null ? NO_FILE : numbers.intern(file));
      }
    }
    return table;
  }

  private static void string(String text, ByteSink out) {
    out.u32(text.getBytes(UTF_8).length + 1L).cString(text);
  }

  private void body(FunctionCounts function) {
    functions.u32(names.numberOf(function.name()));
    functions.u32(function.countedSites()).u32(function.inlinedCalls());
    for (Site site : function.sites()) {
      if (site.hasCount()) {
        position(site).u32(site.targets().size()).u64(site.count());
        for (Map.Entry<String, Long> target : site.targets()) {
          functions.u32(INDIRECT_CALL_HISTOGRAM);
          functions.u64(names.numberOf(target.getKey())).u64(target.getValue());
        }
      }
    }
    for (Site site : function.sites()) {
      for (FunctionCounts callee : site.inlined()) {
        position(site);
        body(callee);
      }
    }
  }

  private ByteSink position(Site site) {
    return functions.u32((long) site.line() << LINE_SHIFT | site.discriminator());
  }
}

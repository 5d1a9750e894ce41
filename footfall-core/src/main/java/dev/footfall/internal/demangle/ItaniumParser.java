package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;
import static dev.footfall.internal.demangle.Node.text;

import java.util.ArrayList;
import java.util.List;

/** Reads one Itanium C++ ABI symbol: its outermost productions, and what the grammars share. */
final class ItaniumParser {
  static final String VTABLE_FOR = "vtable for ";

  /**
   * Whether to read two valid forms that llvm-cxxfilt gives up on: a conversion to a specialization
   * of a standard template, and the parameters of a local function template. A declaration is left
   * mangled as it is there, but a profile frame needs a name.
   */
  final boolean beyondLlvm;

  private final MangledText in;
  final Budget budget = new Budget();
  final Substitutions substitutions;
  final NameGrammar names;
  final TypeGrammar types;
  final TemplateGrammar templates;
  final ExpressionGrammar expressions;
  final LiteralGrammar literals;

  private ItaniumParser(String mangled, Detail detail) {
    beyondLlvm = detail == Detail.NAME;
    in = new MangledText(mangled);
    substitutions = new Substitutions(in);
    names = new NameGrammar(this, in);
    types = new TypeGrammar(this, in);
    templates = new TemplateGrammar(this, in);
    expressions = new ExpressionGrammar(this, in);
    literals = new LiteralGrammar(this, in);
  }

  static String demangle(String mangled, Detail detail) {
    return new ItaniumParser(mangled, detail).symbol(detail);
  }

  private String symbol(Detail detail) {
    Node entity;
    if (in.accept("_Z") || in.accept("__Z")) {
      entity = encoding(detail);
    } else {
      entity = block();
    }
    Undecodable.unless(detail == Detail.NAME || in.atEnd() || in.peek() == '.');
    return detail.withCloneSuffix(NodePrinter.spell(entity), in.rest());
  }

  /** The function that clang makes of a block. */
  private Node block() {
    Undecodable.unless(in.accept("___Z") || in.accept("____Z"));
    Node owner = encoding(Detail.DECLARATION);
    Undecodable.unless(in.accept("_block_invoke"));
    in.accept('_');
    in.digits();
    return phrase("invocation function for block in %", owner);
  }

  /** A function, a variable or a special name, with template parameters of its own. */
  Node encoding(Detail detail) {
    budget.enter();
    List<List<Node>> outer = templates.enterEntity();
    Node entity = in.peek() == 'T' || in.peek() == 'G' ? special(detail) : declaration(detail);
    templates.leaveEntity(outer);
    budget.leave();
    return entity;
  }

  private Node declaration(Detail detail) {
    Signature signature = new Signature();
    int earlierForwards = templates.pendingForwards();
    Node name = names.name(signature);
    templates.bindForwards(earlierForwards);
    if (detail == Detail.NAME || atEncodingEnd()) {
      return name;
    }
    Node attributes =
        in.accept("Ua9enable_ifI")
            ? phrase(" [enable_if:%]", new Node.Items(templates.argumentsUntilEnd()))
            : Node.NOTHING;
    Node result = signature.hasReturnType() ? types.type() : null;
    Node call = phrase("%(%)", name, parameters(signature));
    return phrase(
        "%%%%",
        result == null ? call : new Node.Declaration(result, call),
        text(signature.qualifiers),
        attributes,
        templates.requiresClause(" requires %"));
  }

  private Node parameters(Signature signature) {
    if (in.accept('v')) {
      return Node.NOTHING;
    }
    List<Node> parameters = new ArrayList<>();
    parameters.add(signature.explicitObject ? phrase("this %", types.type()) : types.type());
    while (!atEncodingEnd() && in.peek() != 'Q') {
      parameters.add(types.type());
    }
    return new Node.Items(parameters);
  }

  private boolean atEncodingEnd() {
    return in.atEnd() || in.peek() == 'E' || in.peek() == '.' || in.peek() == '_';
  }

  private Node special(Detail detail) {
    if (in.sees('T', "hv")) {
      in.next();
      String pattern = in.peek() == 'v' ? "virtual thunk to %" : "non-virtual thunk to %";
      skipCallOffset();
      return phrase(pattern, encoding(detail));
    }
    return switch (in.take(2)) {
      case "TV" -> phrase(VTABLE_FOR + "%", types.type());
      case "TT" -> phrase("VTT for %", types.type());
      case "TI" -> phrase("typeinfo for %", types.type());
      case "TS" -> phrase("typeinfo name for %", types.type());
      case "TA" -> phrase("template parameter object for %", templates.argument());
      case "TW" -> phrase("thread-local wrapper routine for %", names.name(null));
      case "TH" -> phrase("thread-local initialization routine for %", names.name(null));
      case "GV" -> phrase("guard variable for %", names.name(null));
      case "GI" -> phrase("initializer for module %", names.module(null));
      case "Tc" -> covariantThunk(detail);
      case "TC" -> constructionVtable();
      case "GR" -> referenceTemporary();
      default -> throw new Undecodable();
    };
  }

  private Node covariantThunk(Detail detail) {
    skipCallOffset();
    skipCallOffset();
    return phrase("covariant return thunk to %", encoding(detail));
  }

  private void skipCallOffset() {
    if (in.accept('v')) {
      skipOffset();
    } else {
      in.expect('h');
    }
    skipOffset();
  }

  private void skipOffset() {
    in.signedDigits();
    in.expect('_');
  }

  private Node constructionVtable() {
    Node derived = types.type();
    skipOffset();
    return phrase("construction vtable for %-in-%", types.type(), derived);
  }

  private Node referenceTemporary() {
    Node name = names.name(null);
    // Old compilers wrote no sequence number.
    if (!in.atEnd() && in.peek() != '.') {
      substitutions.sequenceNumber();
    }
    return phrase("reference temporary for %", name);
  }
}

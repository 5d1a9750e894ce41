package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;
import static dev.footfall.internal.demangle.Node.text;

import dev.footfall.internal.demangle.Node.Abbreviation;
import dev.footfall.internal.demangle.Node.ModuleName;
import dev.footfall.internal.demangle.Node.Named;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names of C++ entities. A {@link Signature} is passed only for the name that an encoding
 * declares; the name of a type has none.
 */
final class NameGrammar {
  private static final Node STD = text("std");

  private final ItaniumParser parser;
  private final MangledText in;

  NameGrammar(ItaniumParser parser, MangledText in) {
    this.parser = parser;
    this.in = in;
  }

  Node name(@Nullable Signature signature) {
    parser.budget.enter();
    Node name;
    if (in.accept('N')) {
      name = nested(signature);
    } else if (in.accept('Z')) {
      name = local(signature);
    } else {
      name = unscoped(signature);
    }
    parser.budget.leave();
    return name;
  }

  private Node unscoped(@Nullable Signature signature) {
    Node scope = in.accept("St") ? STD : null;
    Node earlier = in.peek() == 'S' ? substitution() : null;
    if (earlier == null || earlier instanceof ModuleName) {
      return unscoped(signature, scope, earlier);
    }
    Undecodable.unless(scope == null);
    return withArguments(earlier, signature);
  }

  Node unscoped(@Nullable Signature signature, @Nullable Node scope, @Nullable Node module) {
    Node name = unqualified(signature, scope, module);
    return in.peek() == 'I' ? withArguments(parser.substitutions.remember(name), signature) : name;
  }

  Node substitution() {
    boolean standard = MangledText.isLower(in.peek(1));
    Node earlier = parser.substitutions.read();
    return standard && in.peek() == 'B' ? parser.substitutions.remember(tagged(earlier)) : earlier;
  }

  Node withArguments(Node template, @Nullable Signature signature) {
    Node arguments = parser.templates.arguments(signature != null);
    if (signature != null) {
      signature.endsWithArguments = true;
    }
    return new Named(phrase("%%", template, arguments), baseOf(template));
  }

  private Node nested(@Nullable Signature signature) {
    boolean explicitObject = in.accept('H');
    String qualifiers = explicitObject ? "" : parser.types.qualifiers().concat(refQualifier());
    if (signature != null) {
      signature.explicitObject = explicitObject;
      signature.qualifiers = qualifiers;
    }
    Node earlier = in.accept("St") ? STD : in.peek() == 'S' ? substitution() : null;
    Node prefix =
        earlier instanceof ModuleName
            ? unqualified(signature, null, earlier)
            : component(signature, earlier);
    while (true) {
      // A data member's name ends in M where it is the scope of a closure.
      in.accept('M');
      if (in.accept('E')) {
        return prefix;
      }
      prefix = component(signature, parser.substitutions.remember(prefix));
    }
  }

  private String refQualifier() {
    return in.accept('R') ? " &" : in.accept('O') ? " &&" : "";
  }

  private Node component(@Nullable Signature signature, @Nullable Node prefix) {
    if (signature != null) {
      signature.endsWithArguments = false;
    }
    if (prefix == null) {
      if (in.peek() == 'T') {
        return parser.templates.parameter();
      }
      return in.sees('D', "tT") ? parser.types.decltype() : unqualified(signature, null, null);
    }
    if (in.peek() == 'I') {
      Node specialization = withArguments(prefix, signature);
      Undecodable.unless(in.peek() != 'I');
      return specialization;
    }
    Node module = in.peek() == 'S' ? substitution() : null;
    Undecodable.unless(module == null || module instanceof ModuleName);
    return unqualified(signature, prefix, module);
  }

  private Node local(@Nullable Signature signature) {
    Node function = parser.encoding(Detail.DECLARATION);
    in.expect('E');
    Node entity;
    if (in.accept('s')) {
      entity = text("string literal");
    } else {
      if (in.accept('d')) {
        in.digits();
        in.expect('_');
      }
      List<List<Node>> outer = parser.templates.enterEntity();
      entity = name(signature);
      // The parameter types of a local function template use its own arguments.
      boolean keepsArguments =
          parser.beyondLlvm && signature != null && signature.endsWithArguments;
      if (!keepsArguments) {
        parser.templates.leaveEntity(outer);
      }
    }
    skipDiscriminator();
    return phrase("%::%", function, entity);
  }

  /** Tells apart equal names in one function, and is not shown. */
  private void skipDiscriminator() {
    int start = in.position();
    boolean found;
    if (in.accept("__")) {
      in.digits();
      found = in.accept('_');
    } else if (in.accept('_')) {
      found = !in.atEnd() && MangledText.isDigit(in.next());
    } else {
      in.digits();
      found = in.atEnd();
    }
    if (!found) {
      in.seek(start);
    }
  }

  private Node unqualified(
      @Nullable Signature signature, @Nullable Node scope, @Nullable Node outerModule) {
    Node module = in.peek() == 'W' ? module(outerModule) : outerModule;
    boolean friend = scope != null && in.accept('F');
    in.accept('L');
    Node owner = scope;
    Node name;
    if (owner != null && (in.peek() == 'C' || in.sees('D', "01245"))) {
      owner = owner instanceof Abbreviation abbreviation ? abbreviation.expanded() : owner;
      name = constructorOrDestructor(signature, owner);
    } else {
      name = ownName(signature);
    }
    if (module != null) {
      name = new Named(phrase("%@%", name, module), baseOf(name));
    }
    name = tagged(name);
    return owner == null
        ? name
        : new Named(phrase(friend ? "%::friend %" : "%::%", owner, name), baseOf(name));
  }

  private Node ownName(@Nullable Signature signature) {
    if (MangledText.isDigit(in.peek())) {
      return sourceName();
    }
    if (in.peek() == 'U') {
      return unnamed(signature);
    }
    if (!in.accept("DC")) {
      return operator(signature);
    }
    List<Node> bindings = new ArrayList<>();
    do {
      bindings.add(sourceName());
    } while (!in.accept('E'));
    return phrase("[%]", new Node.Items(bindings));
  }

  Node sourceName() {
    String identifier = in.identifier();
    return text(identifier.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : identifier);
  }

  /** One or more components of a module's name, which continue {@code parent}. */
  Node module(@Nullable Node parent) {
    Node module = parent;
    do {
      in.expect('W');
      String separator = in.accept('P') ? ":" : module == null ? "" : ".";
      Node start = module == null ? Node.NOTHING : module;
      module = new ModuleName(phrase("%%%", start, text(separator), sourceName()));
      parser.substitutions.remember(module);
    } while (in.peek() == 'W');
    return module;
  }

  private Node tagged(Node name) {
    Node tagged = name;
    while (in.accept('B')) {
      tagged = new Named(phrase("%[abi:%]", tagged, text(in.identifier())), baseOf(name));
    }
    return tagged;
  }

  private Node constructorOrDestructor(@Nullable Signature signature, Node owner) {
    boolean destructor = in.next() == 'D';
    boolean inherited = in.accept('I');
    char variant = in.next();
    Undecodable.unless(destructor || (variant >= '1' && variant <= '5'));
    if (signature != null) {
      signature.resultIsImplied = true;
    }
    if (inherited) {
      name(signature);
    }
    return phrase(destructor ? "~%" : "%", baseOf(owner));
  }

  private static Node baseOf(Node name) {
    if (name instanceof Named named) {
      return named.base();
    }
    if (name instanceof Abbreviation abbreviation) {
      return abbreviation.brief().base();
    }
    return name instanceof Node.Text ? name : Node.NOTHING;
  }

  private Node unnamed(@Nullable Signature signature) {
    if (signature != null) {
      parser.templates.forgetParameters();
    }
    return switch (in.take(2)) {
      case "Ut" -> phrase("'unnamed%'", ordinal());
      case "Ub" -> {
        ordinal();
        yield text("'block-literal'");
      }
      case "Ul" -> {
        Node declarator = parser.templates.closureSignature();
        yield phrase("'lambda%'%", ordinal(), declarator);
      }
      default -> throw new Undecodable();
    };
  }

  /** Any digits, and the underscore that ends them. */
  Node ordinal() {
    Node number = text(in.digits());
    in.expect('_');
    return number;
  }

  Node operator(@Nullable Signature signature) {
    if (in.accept("cv")) {
      if (signature != null) {
        signature.resultIsImplied = true;
      }
      return phrase("operator %", parser.templates.conversionType(signature != null));
    }
    if (in.accept("li")) {
      return phrase("operator\"\" %", sourceName());
    }
    if (in.sees('v', "0123456789")) {
      in.take(2);
      return phrase("operator %", sourceName());
    }
    String symbol = Operator.of(in.take(2)).symbol();
    return phrase(MangledText.isLower(symbol.charAt(0)) ? "operator %" : "operator%", text(symbol));
  }
}

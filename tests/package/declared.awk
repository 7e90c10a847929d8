# Reads Clang's syntax tree as JSON, in which each key has a line of its own. It prints:
#   needs SYMBOL        a function with no body that a host may call, itself or through an inline function
#   may SYMBOL          any other function with no body
#   body SYMBOL         a function with a body, though it may also have been declared without one
#   needs_table SYMBOL  a virtual function with no body, in a class that a host's own code makes or destroys
#   may_table SYMBOL    one in any other class

function finish_function(at, owner) {
    if (settled[at]) {
        print "body", symbol[at]
        if (kind[at] == "CXXConstructorDecl" && !absent[at]) inline_constructor[owner] = 1
        return
    }
    print (is_private[at] && !used[at] ? "may" : "needs"), symbol[at]
    if (is_virtual[at]) key_function[owner] = symbol[at]
    if (kind[at] == "CXXConstructorDecl") constructor[owner] = 1
    if (kind[at] == "CXXDestructorDecl") destructor[owner] = 1
}

function finish(at) {
    if (symbol[at] != "" && !in_template[at]) finish_function(at, at - 4)
    if (key_function[at] != "") {
        print (constructor[at] && destructor[at] && !inline_constructor[at] ? "may_table" : "needs_table"), key_function[at]
    }
    symbol[at] = key_function[at] = ""
}

{
    match($0, /^ */)
    depth = RLENGTH
    value = $2
    gsub(/[",]/, "", value)
}

# A child's keys are four deeper than its parent's.
$1 == "\"kind\":" {
    kind[depth] = value
    in_template[depth] = in_template[depth - 4] || value ~ /Template/
    is_private[depth] = is_private[depth - 4] || access[depth] == "private"
    settled[depth] = absent[depth] = used[depth] = is_virtual[depth] = 0
    constructor[depth] = destructor[depth] = inline_constructor[depth] = 0
    access[depth + 4] = ""
    if (value ~ /^(CompoundStmt|CXXTryStmt)$/) settled[depth - 4] = 1
    if (value ~ /^(Override|Final)Attr$/) is_virtual[depth - 4] = 1
}
$1 == "\"tagUsed\":" && value == "class" { access[depth + 4] = "private" }
$1 == "\"access\":" && kind[depth] == "AccessSpecDecl" { access[depth] = value }
$1 == "\"isUsed\":" { used[depth] = 1 }
$1 == "\"virtual\":" { is_virtual[depth] = 1 }
$1 ~ /^"(explicitlyDefaulted|pure)":$/ { settled[depth] = 1 }
$1 ~ /^"(isImplicit|explicitlyDeleted)":$/ { settled[depth] = absent[depth] = 1 }
$1 == "\"mangledName\":" && kind[depth] ~ /^(Function|CXXMethod|CXXConstructor|CXXDestructor|CXXConversion)Decl$/ {
    symbol[depth] = value
}
$1 ~ /^},?$/ { finish(depth + 2) }

"""Where CTB allows an empty element, whatever the tagger thinks. The decoder chooses only among these places."""

from eerecover.doc import Candidate
from eerecover.syntax.constructions import MAX_CLIMB, MAX_SISTERS, Marker, find_frame
from eerecover.syntax.sentence import Sentence


def legal_place(sentence: Sentence, candidate: Candidate) -> Candidate | None:
    """Return the candidate, moved if it must be, or None if no element may stand there.

    >>> sentence = example("(IP (VP (VV 磨) (NP (NN 刀))))")
    >>> show(sentence, [legal_place(sentence, place(sentence, "subject", "IP"))])
    [subject] 磨 刀
    >>> print(legal_place(sentence, place(sentence, "object", "VP", position=1)))
    None
    """
    if candidate.role == "subject":
        return _legal_subject(sentence, candidate)
    if candidate.role == "object" and has_its_object(sentence, candidate):
        return None
    return candidate


def _legal_subject(sentence: Sentence, candidate: Candidate) -> Candidate | None:
    """Return the legal place for a subject, or None. A clause has only one.

    >>> sentence = example("(IP (NP-SBJ (NN 雪)) (VP (VV 化)))")
    >>> print(_legal_subject(sentence, place(sentence, "subject", "IP", position=1)))
    None
    """
    if candidate.case == "conjunct":
        if not follows_conjunct(sentence, candidate):
            return None
    elif sentence.has_tagged_subject(candidate.parent):
        return None
    candidate = before_adverbs(sentence, candidate)
    return None if follows_marker_or_adverb(sentence, candidate) else candidate


def follows_conjunct(sentence: Sentence, candidate: Candidate) -> bool:
    """Return whether a predicate comes before the comma that precedes this VP. An adjunct there is no conjunct.

    >>> sentence = example("(VP (ADVP (AD 忽然)) (PU ，) (VP (VV 停电)))")
    >>> follows_conjunct(sentence, place(sentence, "subject", "VP", position=2))
    False
    """
    first_predicate = sentence.head_child[candidate.parent]
    return any(
        sentence.label[sister] in sentence.groups.punctuation and sister > first_predicate
        for sister in sentence.before(sentence.children[candidate.parent][candidate.position], MAX_SISTERS)
    )


def follows_only_a_condition(sentence: Sentence, clause: int) -> bool:
    """Return whether a clause's VP comes after a subordinate clause, and after nothing that could be its subject.

    >>> sentence = example("(IP (IP (ADVP (CS 只要)) (IP (VP (VV 报名)))) (ADVP (AD 就)) (VP (VV 送)))")
    >>> follows_only_a_condition(sentence, sentence.children[sentence.root][0])
    True
    """
    groups = sentence.groups
    arguments = [
        node for node in sentence.before(sentence.head_child[clause]) if sentence.label[node] in groups.argument
    ]
    return bool(arguments) and all(sentence.tags[sentence.start[node]] in groups.subordinator for node in arguments)


def is_conjoined_predicate(sentence: Sentence, clause: int) -> bool:
    """Return whether a clause is nothing but a VP, and follows another clause and a mark under the same parent.

    >>> sentence = example("(IP (IP (NP (NN 船)) (VP (VV 靠岸))) (PU ，) (IP (VP (VV 卸货))))")
    >>> is_conjoined_predicate(sentence, find(sentence, "IP", "卸货"))
    True
    """
    groups, label = sentence.groups, sentence.label
    before = sentence.before(clause, 2)
    is_conjunct = len(before) == 2 and label[before[0]] in groups.clause and label[before[1]] in groups.punctuation
    return is_conjunct and label[sentence.parent[clause]] in groups.clause and len(sentence.children[clause]) == 1


def before_adverbs(sentence: Sentence, candidate: Candidate) -> Candidate:
    """Move a subject in front of adverbs such as 才, 就 and 都, which a parser may have hung from the clause.

    >>> sentence = example("(IP (NP (NT 半夜)) (ADVP (AD 才)) (VP (VV 收工)))")
    >>> show(sentence, [before_adverbs(sentence, place(sentence, "subject", "IP", position=2))])
    半夜 [subject] 才 收工
    """
    groups, children = sentence.groups, sentence.children[candidate.parent]
    position = candidate.position
    for sister in reversed(sentence.before(children[position], MAX_SISTERS)):
        label = sentence.label[sister]
        if label in groups.punctuation or label in groups.verb_phrase or label in groups.clause:
            break
        if sentence.is_entity(sister):
            break
        if _is_predicate_adverb(sentence, sentence.head[sister]):
            position = sentence.position[sister]
    if position == candidate.position:
        return candidate
    return candidate._replace(position=position, gap=sentence.start[children[position]])


def follows_marker_or_adverb(sentence: Sentence, candidate: Candidate) -> bool:
    """Return whether a subject here would come straight after 把, 将, 被 or an adverb of the predicate.

    It may, in a clause that only opens the noun phrase after them: 把 [*T* 生锈 的] 刀 扔 了.

    >>> sentence = example("(VP (LB 被) (IP (VP (VV 淋湿))))")
    >>> follows_marker_or_adverb(sentence, place(sentence, "subject", "IP"))
    True
    """
    previous = candidate.gap - 1
    if previous < 0 or not (_is_marker(sentence, previous) or _is_predicate_adverb(sentence, previous)):
        return False
    node = candidate.parent
    while sentence.start[node] == candidate.gap:
        ends_in_relativiser = sentence.any_in(sentence.children[node][-1:], sentence.groups.relativiser)
        if sentence.label[node] in sentence.groups.noun_phrase or ends_in_relativiser:
            return False
        node = sentence.parent[node]
    return True


def _is_marker(sentence: Sentence, word: int) -> bool:
    """Return whether the word is 把, 将 or 被 however it is tagged, but not as a noun or a measure word.

    >>> _is_marker(example("(PP (P 把) (NP (NN 伞)))"), 0), _is_marker(example("(QP (CD 一) (CLP (M 把)))"), 1)
    (True, False)
    """
    phrase = sentence.label[sentence.parent[sentence.leaves[word]]]
    return sentence.grammar.is_marker(sentence.words[word], sentence.tags[word], phrase)


def _is_predicate_adverb(sentence: Sentence, word: int) -> bool:
    """Return whether the word is an adverb that never comes before its clause's subject.

    >>> sentence = example("(VP (ADVP (AD 也许)) (ADVP (AD 已经)) (VP (VV 融化)))")
    >>> [word for position, word in enumerate(sentence.words) if _is_predicate_adverb(sentence, position)]
    ['已经']
    """
    grammar = sentence.grammar
    return sentence.words[word] in grammar.predicate_adverbs and sentence.tags[word] in grammar.adverbs


def has_its_object(sentence: Sentence, candidate: Candidate) -> bool:
    """Return whether the verb's only object stands just after the candidate, which leaves no room for an empty one.

    A verb that takes two has room, and so has one whose noun is a goal or a new name: 送往 * 医院. So has any verb
    after 被 with no agent, whose subject may be the loser: 被 没收 * 财产.

    >>> for verb in ("参观", "送往"):
    ...     sentence = example(f"(VP (VV {verb}) (NP (NN 医院)))")
    ...     print(verb, has_its_object(sentence, place(sentence, "object", "VP", position=1)))
    参观 True
    送往 False
    """
    grammar, children = sentence.grammar, sentence.children[candidate.parent]
    if candidate.position == len(children):
        return False
    following = children[candidate.position]
    if sentence.label[following] not in sentence.groups.noun_phrase or not sentence.is_entity(following):
        return False
    functions = set(sentence.functions.get(following, ())) - grammar.functions.lexical
    if functions and all(grammar.role_by_function.get(function) != "object" for function in functions):
        return False
    frame = find_frame(sentence, candidate.parent)
    if frame.marker is Marker.PASSIVE and frame.fronted is None:
        return False
    verb_words = sentence.words[sentence.start[sentence.head_child[candidate.parent]] : candidate.gap]
    return not any(word in grammar.ditransitives or word[-1] in grammar.goal_suffixes for word in verb_words)


def describes_result(sentence: Sentence, phrase: int) -> bool:
    """Return whether a VP is in the complement of V 得, which an object moved from outside cannot have left.

    >>> sentence = example("(VP (VV 吓) (DER 得) (VP (VV 发抖)))")
    >>> describes_result(sentence, find(sentence, "VP", "发抖"))
    True
    """
    groups = sentence.groups
    node = phrase
    for _ in range(MAX_CLIMB):
        for sister in reversed(sentence.before(node)):
            label = sentence.label[sister]
            if label in groups.resultative:
                return True
            if label in groups.passive or label in groups.disposal:
                return False
            if sentence.head_word(sister) in sentence.grammar.agent_prepositions:
                return False
        node = sentence.parent[node]
        if sentence.label[node] not in groups.verb_phrase and sentence.label[node] not in groups.clause:
            break
    return False


def needs_new_phrase(sentence: Sentence, candidate: Candidate) -> bool:
    """Return whether an element here brings a phrase that models see: an IP for a conjunct, or a CP after 被.

    >>> sentence = example("(VP (LB 被) (IP (NP (NN 浪)) (VP (VV 打翻))))")
    >>> needs_new_phrase(sentence, place(sentence, "operator", "IP"))
    True
    """
    if candidate.role == "operator":
        return sentence.label[candidate.parent] in sentence.groups.clause
    return candidate.case == "conjunct"


def stands_in_new_phrase(sentence: Sentence, candidate: Candidate) -> bool:
    """Return whether an element of the input stands in a phrase that an earlier run may have added for it.

    >>> sentence = example("(VP (VP (VV 退潮)) (PU ，) (IP (VP (VV 捡) (NP (NN 贝壳)))))")
    >>> stands_in_new_phrase(sentence, place(sentence, "subject", "IP"))
    True
    """
    groups, phrase = sentence.groups, candidate.parent
    if candidate.role == "operator":
        return sentence.any_in(sentence.before(phrase, 1), groups.passive)
    above = sentence.parent[phrase]
    return (
        candidate.role == "subject"
        and sentence.label[above] in groups.verb_phrase
        and sentence.label[sentence.head_child[above]] in groups.verb_phrase
        and sentence.head_child[above] < phrase
    )

"""Each construction of the bracketing guidelines, stripped and then recovered by the default model.

The sentences were written for this file and are in no training data. ``[NP-SBJ *pro*]`` is short for
``(NP-SBJ (-NONE- *pro*))``.
"""

import re

import opencc
import pytest

import eerecover
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.syntax.imitation import DIALECTS, imitate
from eerecover.trees.empties import strip
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import LINKED_TYPES
from eerecover.trees.node import is_empty, map_nodes, walk

# These come out the same from any parser and in any spelling.
CLEAR = {
    "subject relative": "(IP (NP-SBJ (CP [WHNP-1 *OP*] (CP (IP [NP-SBJ *T*-1] (VP (VV 搬运) (NP-OBJ (NN 钢琴)))) (DEC 的))) (NP (NN 工人))) (VP (VV 累) (AS 了)) (PU 。))",
    "object relative": "(IP (NP-SBJ (CP [WHNP-1 *OP*] (CP (IP (NP-SBJ (PN 他)) (VP (VV 买) [NP-OBJ *T*-1])) (DEC 的))) (NP (NN 风筝))) (VP (ADVP (AD 很)) (VP (VA 轻))) (PU 。))",
    "adjective relative": "(IP (NP-SBJ (PN 她)) (VP (VV 挑) (AS 了) (NP-OBJ (CP [WHNP-1 *OP*] (CP (IP [NP-SBJ *T*-1] (VP (ADVP (AD 最)) (VP (VA 厚)))) (DEC 的))) (NP (NN 围巾)))) (PU 。))",
    "place relative": "(IP (NP-SBJ (PN 这)) (VP (VC 是) (NP-PRD (CP [WHPP-1 *OP*] (CP (IP (NP-SBJ (PN 我们)) (VP [PP-LOC *T*-1] (VP (VV 存放) (NP-OBJ (NN 轮胎))))) (DEC 的))) (NP (NN 地方)))) (PU 。))",
    "所 relative": "(IP (NP-SBJ (CP [WHNP-1 *OP*] (CP (IP (NP-SBJ (NN 馆长)) (VP (MSP 所) (VP (VV 收藏) [NP-OBJ *T*-1]))) (DEC 的))) (NP (NN 邮票))) (VP (ADVP (AD 很)) (VP (VA 珍贵))) (PU 。))",
    "appositive": "(IP (NP-SBJ (PN 我)) (VP (VV 听到) (AS 了) (NP-OBJ (CP-APP (IP (NP-SBJ (NN 剧团)) (VP (VV 招收) (NP-OBJ (NN 学徒)))) (DEC 的)) (NP (NN 消息)))) (PU 。))",
    "possessive": "(IP (NP-SBJ (DNP (NP (NN 木匠)) (DEG 的)) (NP (NN 锯子))) (VP (ADVP (AD 很)) (VP (VA 锋利))) (PU 。))",
    "subject control": "(IP (NP-SBJ-1 (NN 船长)) (VP (VV 打算) (IP-OBJ [NP-SBJ *PRO*-1] (VP (VV 更换) (NP-OBJ (NN 缆绳))))) (PU 。))",
    "object control": "(IP (NP-SBJ (NN 教练)) (VP (VV 让) (NP-OBJ-1 (NN 门将)) (IP [NP-SBJ *PRO*-1] (VP (VV 戴) (NP-OBJ (NN 手套))))) (PU 。))",
    "dropped subject": "(IP (IP (NP-SBJ (NN 电梯)) (VP (VV 坏) (AS 了))) (PU ，) (IP [NP-SBJ *pro*] (VP (ADVP (AD 只好)) (VP (VV 爬) (NP-OBJ (NN 楼梯))))) (PU 。))",
    "question": "(CP-Q (IP [NP-SBJ *pro*] (VP (VV 带) (NP-OBJ (NN 泳镜)) (SP 了))) (SP 吗) (PU ？))",
    "modal": "(IP (NP-SBJ (NN 鹦鹉)) (VP (VV 能) (VP (VV 模仿) (NP-OBJ (NN 铃声)))) (PU 。))",
    "long 被": "(IP (NP-SBJ (NN 麦苗)) (VP (LB 被) (CP-OBJ [WHNP-1 *OP*] (IP (NP-SBJ (NN 山羊)) (VP (VV 吃掉) (AS 了) [NP-OBJ *T*-1])))) (PU 。))",
    "short 被": "(IP (NP-SBJ-1 (NN 岗亭)) (VP (SB 被) (VP (VV 拆除) (AS 了) [NP-OBJ *-1])) (PU 。))",
    "把": "(IP (NP-SBJ (NN 裁缝)) (VP (BA 把) (IP-OBJ (NP-SBJ-1 (NN 纽扣)) (VP (VV 扔) (AS 了) [NP-OBJ *-1]))) (PU 。))",
}
OTHERS = {
    "time relative": "(NP (CP [WHPP-1 *OP*] (CP (IP (NP-SBJ (NN 渡轮)) (VP [PP-TMP *T*-1] (VP (VV 离开) (NP-OBJ (NN 码头))))) (DEC 的))) (NP (NN 时间)))",
    "reason relative": "(NP (CP [WHPP-1 *OP*] (CP (IP (NP-SBJ (NN 会计)) (VP [PP-PRP *T*-1] (VP (VV 辞职)))) (DEC 的))) (NP (NN 原因)))",
    "manner relative": "(NP (CP [WHPP-1 *OP*] (CP (IP (NP-SBJ (NN 牧民)) (VP [PP-MNR *T*-1] (VP (VV 制作) (NP-OBJ (NN 奶酪))))) (DEC 的))) (NP (NN 方法)))",
    "topic relative": "(NP (CP [WHNP-1 *OP*] (CP (IP [NP-TPC *T*-1] (NP-SBJ (NN 嗓门)) (VP (ADVP (AD 很)) (VP (VA 大)))) (DEC 的))) (NP (NN 售票员)))",
    "relative with a dropped subject": "(NP (CP [WHNP-1 *OP*] (CP (IP [NP-SBJ *pro*] (VP (NP-TMP (NT 昨天)) (VP (VV 买) [NP-OBJ *T*-1]))) (DEC 的))) (NP (NN 墨水)))",
    "headless relative": "(IP (NP-SBJ (CP [WHNP-1 *OP*] (CP (IP [NP-SBJ *T*-1] (VP (VV 卖) (NP-OBJ (NN 糖葫芦)))) (DEC 的)))) (VP (VV 走) (AS 了)) (PU 。))",
    "pseudo-cleft": "(IP (NP-SBJ (NN 毛毯)) (VP (VC 是) (NP-PRD (CP [WHNP-1 *OP*] (CP (IP (NP-SBJ (NN 姑妈)) (VP (VV 织) [NP-OBJ *T*-1])) (DEC 的))))) (PU 。))",
    "relative without 的": "(NP (CP [WHNP-1 *OP*] (IP [NP-SBJ *T*-1] (VP (VV 获奖)))) (NP (NN 厨师)))",
    "stacked relatives": "(NP (CP [WHNP-1 *OP*] (CP (IP (NP-SBJ (PN 他)) (VP (VV 画) [NP-OBJ *T*-1])) (DEC 的))) (CP [WHNP-2 *OP*] (CP (IP [NP-SBJ *T*-2] (VP (ADVP (AD 最)) (VP (VA 漂亮)))) (DEC 的))) (NP (NN 扇子)))",
    "one operator, two traces": "(NP (CP [WHNP-1 *OP*] (CP (IP (IP (NP-SBJ (NN 师傅)) (VP (VV 设计) [NP-OBJ *T*-1])) (PU 、) (IP (NP-SBJ (NN 徒弟)) (VP (VV 制造) [NP-OBJ *T*-1]))) (DEC 的))) (NP (NN 水车)))",
    "appositive with a dropped subject": "(NP (CP-APP (IP [NP-SBJ *pro*] (VP (VV 关闭) (NP-OBJ (NN 砖窑)))) (DEC 的)) (NP (NN 决定)))",
    "appositive without 的": "(NP (IP-APP (NP-SBJ (NN 河道)) (VP (VV 缺) (NP-OBJ (NN 水)))) (NP (NN 问题)))",
    "promise": "(IP (NP-SBJ-1 (NN 房东)) (VP (VV 答应) (NP-OBJ (PN 我)) (IP [NP-SBJ *PRO*-1] (VP (VV 修理) (NP-OBJ (NN 纱窗))))) (PU 。))",
    "arbitrary subject": "(IP (IP-SBJ [NP-SBJ *PRO*] (VP (VV 雕刻) (NP-OBJ (NN 印章)))) (VP (ADVP (AD 很)) (VP (VA 难))) (PU 。))",
    "existential": "(IP [NP-SBJ *pro*] (VP (VE 有) (IP-OBJ (NP-SBJ (NN 孩子)) (VP (VV 吹) (NP-OBJ (NN 口琴))))) (PU 。))",
    "locative subject": "(IP (LCP-SBJ (NP (NN 屋檐)) (LC 下)) (VP (VE 有) (NP-OBJ (NN 燕窝))) (PU 。))",
    "telling": "(IP (NP-SBJ (NN 门卫)) (VP (VV 告诉) (NP-OBJ (PN 我)) (IP [NP-SBJ *pro*] (VP (ADVP (AD 已经)) (VP (VV 锁) (AS 了) (NP-OBJ (NN 车库)))))) (PU 。))",
    "belief": "(IP (NP-SBJ (NN 棋手)) (VP (VV 认为) (IP-OBJ [NP-SBJ *pro*] (VP (VV 应该) (VP (VV 改变) (NP-OBJ (NN 战术)))))) (PU 。))",
    "aspectual verb": "(IP (NP-SBJ (NN 矿工)) (VP (VV 继续) (VP (VV 挖) (NP-OBJ (NN 隧道)))) (PU 。))",
    "resultative 得": "(IP (NP-SBJ-1 (NN 小丑)) (VP (VV 急) (DER 得) (IP-EXT [NP-SBJ *PRO*-1] (VP (ADVP (AD 直)) (VP (VV 跺) (NP-OBJ (NN 脚)))))) (PU 。))",
    "descriptive 得": "(IP (NP-SBJ (NN 陀螺)) (VP (VV 转) (DER 得) (VP-EXT (ADVP (AD 很)) (VP (VA 稳)))) (PU 。))",
    "imperative": "(IP-IMP [NP-SBJ *pro*] (VP (ADVP (AD 别)) (VP (VV 碰) (NP-OBJ (NN 烙铁)))) (PU ！))",
    "after a connective": "(IP (ADVP (AD 但是)) [NP-SBJ *pro*] (VP (ADVP (AD 还)) (ADVP (AD 没)) (VP (VV 找到) (NP-OBJ (NN 扳手)))) (PU 。))",
    "conditional": "(IP (CP-CND (ADVP (CS 如果)) (IP [NP-SBJ *pro*] (VP (VV 错过) (NP-OBJ (NN 缆车))))) (PU ，) (NP-SBJ (PN 我们)) (VP (ADVP (AD 就)) (VP (VV 步行))) (PU 。))",
    "under a localiser": "(IP (LCP-TMP (IP [NP-SBJ *pro*] (VP (VV 擦完) (NP-OBJ (NN 黑板)))) (LC 后)) (PU ，) (NP-SBJ (PN 他)) (VP (VV 洗) (AS 了) (NP-OBJ (NN 抹布))) (PU 。))",
    "conjoined VPs": "(IP (NP-SBJ (NN 邮差)) (VP (VP (VV 放下) (NP-OBJ (NN 包裹))) (PU ，) (VP (ADVP (AD 又)) (VP (VV 按) (AS 了) (NP-OBJ (NN 门铃))))) (PU 。))",
    "ergative": "(IP (NP-SBJ (NN 庙会)) (VP (VV 结束) (AS 了)) (PU 。))",
    "long 被 with no gap": "(IP (NP-SBJ (NN 货郎)) (VP (LB 被) (IP-OBJ (NP-SBJ (NN 强盗)) (VP (VV 抢走) (AS 了) (NP-OBJ (NN 钱袋))))) (PU 。))",
    "long 被 with a distant gap": "(IP (NP-SBJ (NN 逃犯)) (VP (LB 被) (CP-OBJ [WHNP-1 *OP*] (IP (NP-SBJ (NN 县长)) (VP (VV 派) (NP-OBJ-2 (NN 民兵)) (IP [NP-SBJ *PRO*-2] (VP (VV 抓走) (AS 了) [NP-OBJ *T*-1])))))) (PU 。))",
    "short 被 with an object": "(IP (NP-SBJ-1 (NN 舵手)) (VP (SB 被) (VP (VV 授予) [NP-IO *-1] (NP-OBJ (NN 勋章)))) (PU 。))",
    "short 被 with control": "(IP (NP-SBJ-1 (NN 摊主)) (VP (SB 被) (VP (VV 要求) [NP-OBJ-2 *-1] (IP [NP-SBJ *PRO*-2] (VP (VV 出示) (NP-OBJ (NN 执照)))))) (PU 。))",
    "被 in a relative": "(NP (CP [WHNP-1 *OP*] (CP (IP [NP-SBJ-2 *T*-1] (VP (SB 被) (VP (VV 没收) [NP-OBJ *-2]))) (DEC 的))) (NP (NN 弹弓)))",
    "把 with an object": "(IP (NP-SBJ (PN 她)) (VP (BA 把) (IP-OBJ (NP-SBJ (NN 土豆)) (VP (VV 削) (AS 了) (NP-OBJ (NN 皮))))) (PU 。))",
    "由": "(IP (NP-SBJ-1 (NN 布景)) (VP (PP-LGS (P 由) (NP (NN 美工))) (VP (VV 设计) [NP-OBJ *-1])) (PU 。))",
    "raising": "(IP (NP-SBJ-1 (NN 司炉)) (VP (VV 好像) (IP-OBJ [NP-SBJ *-1] (VP (VV 感冒) (AS 了)))) (PU 。))",
    "raising verb first": "(IP [NP-SBJ *pro*] (VP (VV 看起来) (IP-OBJ (NP-SBJ (NN 锅炉)) (VP (VV 漏) (NP-OBJ (NN 气))))) (PU 。))",
    "purpose": "(IP (NP-SBJ (PN 他)) (VP (VP (VV 买) (NP-OBJ-1 (NN 豆浆))) (VP-PRP (VV 喝) [NP-OBJ *-1])) (PU 。))",
    "topic": "(IP (NP-TPC-1 (DP (DT 这) (CLP (M 本))) (NP (NN 菜谱))) (NP-SBJ (PN 他)) (VP (VV 看) (AS 过) [NP-OBJ *T*-1]) (PU 。))",
    "topic with no gap": "(IP (NP-TPC (NN 骆驼)) (NP-SBJ (NN 睫毛)) (VP (ADVP (AD 很)) (VP (VA 长))) (PU 。))",
    "resumptive pronoun": "(IP (NP-TPC (DP (DT 那) (CLP (M 位))) (NP (NN 琴师))) (PU ，) (NP-SBJ (PN 我)) (VP (VV 认识) (NP-OBJ (PN 他))) (PU 。))",
    "focus": "(IP (NP-SBJ (PN 他)) (VP (NP-FOC-1 (NN 行李)) (ADVP (AD 都)) (VP (VV 收拾好) (AS 了) [NP-OBJ *T*-1])) (PU 。))",
    "quotation": "(IP (IP-TPC-1 (NP-SBJ (NN 潮水)) (VP (VV 退) (AS 了))) (PU ，) (NP-SBJ (NN 向导)) (VP (VV 说) [IP-OBJ *T*-1]) (PU 。))",
    "split quotation": "(IP-1 (NP-SBJ (PN 我们)) (PRN (PU ，) (IP (NP-SBJ (NN 领队)) (VP (VV 说) [IP-OBJ *T*-1])) (PU ，)) (VP (ADVP (AD 已经)) (VP (VV 翻过) (AS 了) (NP-OBJ (NN 山口)))) (PU 。))",
    "split quotation about a thing": "(IP-1 (NP-SBJ (NN 大雾)) (PRN (PU ，) (IP (NP-SBJ (NN 机场)) (VP (VV 表示) [IP-OBJ *T*-1])) (PU ，)) (VP (VV 会) (VP (VV 持续) (QP-EXT (CD 三) (CLP (M 天))))) (PU 。))",
    "shared object": "(IP (NP-SBJ (NN 技师)) (VP (VP (VV 检查) [NP-OBJ *RNR*-1]) (CC 并) (VP (VV 更换) (NP-OBJ-1 (NN 阀门)))) (PU 。))",
    "shared measure": "(IP (NP-SBJ (NN 竹竿)) (VP (VE 有) (QP-OBJ (QP (CD 六) [CLP *RNR*-1]) (CC 至) (QP (CD 八) (CLP-1 (M 米))))) (PU 。))",
    "compound verb": "(IP (NP-SBJ (NN 作坊)) (VP (VCD (VV 生产) (VV 销售)) (NP-OBJ (NN 蜡烛))) (PU 。))",
    "VP fragment": "(VP (ADVP (AD 正在)) (VP (VV 粉刷) (NP-OBJ (NN 围墙))))",
    "conjoined VP fragment": "(VP (VP (VV 劈) (NP-OBJ (NN 柴))) (PU ，) (VP (VV 挑) (NP-OBJ (NN 水))))",
    "NP fragment": "(NP (ADJP (JJ 旧)) (NP (NN 马鞍)))",
}
SPELLINGS = {
    "traditional": opencc.OpenCC("s2t").convert,
    "ascii": lambda word: word.translate(str.maketrans("，。？！", ",.?!")),
}


def gold_tree(name):
    return read_tree("(ROOT " + re.sub(r"\[(\S+) (\S+)\]", r"(\1 (-NONE- \2))", (CLEAR | OTHERS)[name]) + ")")


def elements(tree):
    """Types, wrappers, attachment and links. The guidelines leave the index of ``*PRO*`` optional."""
    return [
        (e.gap, e.leaf.type, e.wrapper[:2], e.host, e.antecedent if e.leaf.type in LINKED_TYPES else None)
        for e in list_empties(tree)
    ]


def skeleton(tree):
    """The bracketing alone, with the layers around empty elements."""
    return re.sub(r"[^()]", "", write_tree(tree))


def tagged_words(tree):
    return [node for node in walk(tree) if node.word is not None and not is_empty(node)]


def check(gold, given, recover=eerecover.recover):
    found = read_tree(recover(write_tree(given)))
    assert elements(found) == elements(gold), write_tree(found)
    assert skeleton(found) == skeleton(gold), write_tree(found)
    assert tagged_words(found) == tagged_words(given)


@pytest.mark.parametrize("name", OTHERS)
def test_construction(name, fast):
    check(gold_tree(name), strip(gold_tree(name)), eerecover.Recoverer(fast).recover)
    check(gold_tree(name), strip(gold_tree(name)))


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("name", CLEAR)
def test_construction_in_each_dialect(name, dialect, grammar):
    check(gold_tree(name), imitate(gold_tree(name), dialect, grammar))


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", CLEAR)
def test_construction_in_each_spelling(name, spelling):
    def respell(node):
        return node._replace(word=node.word and SPELLINGS[spelling](node.word))

    check(gold_tree(name), map_nodes(strip(gold_tree(name)), respell))


@pytest.mark.parametrize("name", ["subject control", "object control", "promise", "short 被 with control"])
def test_controlled_subject_is_linked_to_its_controller(name):
    gold = gold_tree(name)
    found = read_tree(eerecover.recover(write_tree(strip(gold))))
    assert [e.antecedent for e in list_empties(found)] == [e.antecedent for e in list_empties(gold)]

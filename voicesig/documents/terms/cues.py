"""The words by which contracts say what an amount, a date or a duration is for."""

from typing import NamedTuple

from voicecore.statements import Kind


class Cue(NamedTuple):
    label: str
    weight: float  # See `Find.weight`.
    before: str  # Words that may come anywhere earlier in the sentence.
    after: str = ""  # Words that follow at once.
    vague: bool = False  # Counts only if no other cue does.


_OTHER_PAPERS = "agreement|contract|lease|order|letter|proposal|quot\\w+|invoice"

CUES = {
    Kind.AMOUNT: (
        Cue("purchase price", 10, "purchase price|sale price"),
        Cue("price", 9, "price|consideration"),
        Cue("rent", 10, "rent|rental", "(?:in|as) rent"),
        Cue("salary", 10, "salary|wages?|remuneration|base pay"),
        Cue("principal", 10, "principal(?= (?:sum|amount|of|is)|:? ?$)|loan|lends?|borrows?"),
        Cue("total", 10, "total|contract (?:sum|value)"),
        Cue("fee", 9.5, "fees?", "(?:\\w+ )?fee"),
        Cue("retainer", 8, "retainer", "retainer"),
        Cue("rate", 8, "rate"),
        Cue(
            "deposit",
            7,
            "deposit|down payment|earnest money",
            "(?:(?:\\w+ ){0,3}as an? )?(?:\\w+ )?deposit",
        ),
        Cue("advance", 7, "an advance"),
        Cue("bonus", 6, "bonus", "(?:\\w+ )?bonus"),
        Cue("royalty", 7, "royalt(?:y|ies)"),
        Cue("instalment", 6, "instal?lments?", "instal?lments?"),
        Cue("balance", 6, "balance|remainder|remaining"),
        Cue("severance", 8, "severance"),
        Cue("settlement", 9, "settlement"),
        Cue("investment", 9, "invests?|investment|purchase amount"),
        Cue("budget", 6, "budget"),
        Cue("allowance", 5, "allowance|stipend"),
        Cue("liability cap", 5.5, "(?:total |aggregate )?liability(?! insurance)|cap amount"),
        Cue("damages", 5, "damages|penalty"),
        Cue("late fee", 3, "late (?:payment )?(?:fee|charge)s?", "late (?:fee|charge)"),
        Cue("insurance", 3, "insurance", "(?:per|each) (?:occurrence|claim)"),
        Cue("expenses", 3, "expenses?"),
        Cue("payment", 7, "pays?|paid|payments?|payable|compensation|costs?|charges?", vague=True),
    ),
    Kind.DATE: (
        Cue(
            "effective date",
            9,
            "effective(?: from)?|(?:takes?|with) effect(?: from)?|into (?:force|effect)|as of",
        ),
        Cue("start date", 9, "start(?:s|ing)?|commenc\\w+|begin(?:s|ning)?|first day|from(?= $)"),
        Cue("end date", 8, "end(?:s|ing)?|expir\\w+|terminat\\w+|until|through|last day"),
        Cue("closing date", 8, "closing"),
        Cue("completion date", 8, "complet\\w+|finish\\w*"),
        Cue("delivery date", 7, "deliver\\w*"),
        Cue("maturity date", 8, "matur\\w+|repa(?:y|id)"),
        Cue("event date", 8, "event|wedding|takes? place"),
        Cue("due date", 6.5, "due|payable|paid|pay"),
        Cue("date of birth", 0, "born|birth"),
        Cue("", 0, "version|revised|updated|printed|regulation|directive"),
        Cue("", 0, f"(?:the|that certain) (?:\\S+ ){{0,5}}(?:{_OTHER_PAPERS}),? dated(?: as of)?"),
        Cue("agreement date", 7, "dated|made|executed|entered into"),
        Cue("deadline", 6, "no later than|on or before|deadline|by(?= *$)", vague=True),
        Cue("date", 5, "date|signed", vague=True),
    ),
    Kind.DURATION: (
        Cue(
            "term",
            8.5,
            "(?<!during the )term|duration|(?:subscription|rental|lease|licen[cs]e|hire) period",
            "(?:\\w+ )?(?:term|lease|tenancy|subscription|contract)",
        ),
        Cue("renewal term", 4.5, "renew\\w*(?: terms?)?|successive|extend\\w*", "renewal"),
        Cue(
            "notice period",
            5.5,
            "notice(?: period)?",
            "(?:of )?(?:(?:prior|advance|written) )*notice",
        ),
        Cue("probation period", 5.5, "probation\\w*|trial period", "probation|trial"),
        Cue("payment term", 5, "payment (?:terms?|period)|invoices?|payable|due|pay|net"),
        Cue("confidentiality period", 6, "(?:term of )?confidential\\w*|surviv\\w+|secret"),
        Cue("warranty period", 5, "warrant\\w+|guarantee\\w*", "warranty|guarantee"),
        Cue("restricted period", 5, "compet[ei]\\w*|solicit\\w*"),
        Cue(
            "leave",
            4.5,
            "holidays?|vacation|leave",
            "(?:of )?(?:\\w+ ){0,2}(?:holiday|vacation|leave)",
        ),
        Cue("delivery time", 4, "deliver\\w*|lead time"),
        Cue(
            "",
            1,
            "longer of|cure[ds]?|remed\\w+|breach|liabil\\w+|delet\\w+|dispute\\w*|force majeure"
            "|(?<!no )(?<!not )more than",
            "ha(?:s|ve) (?:elapsed|passed)|after (?:mailing|posting|sending)",
        ),
        Cue(
            "term",
            7.5,
            "continues?|lasts?|runs?|in (?:full )?(?:force|effect)|expires?|ends?",
            vague=True,
        ),
        Cue("period", 4, "period of", vague=True),
    ),
}

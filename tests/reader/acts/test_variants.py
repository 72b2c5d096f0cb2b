from training.reader.corpus import written_mail
from training.reader.variants import with_variants


def marked(mail):
    return {
        mail.body[slice(*item[key])].lower()
        for item in mail.label["items"]
        for key in ("span", "matter")
        if item.get(key)
    }


def test_every_form_of_a_message_marks_words_that_were_marked_before():
    mails = list(written_mail("en-1"))
    known, joined = set().union(*map(marked, mails)), 0
    for original, *forms in with_variants(mails):
        assert all(marked(original) <= marked(form) <= known for form in forms)
        joined += sum(len(form.label["items"]) > len(original.label["items"]) for form in forms)
    assert joined > 20

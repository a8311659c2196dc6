"""Common given names, without accents. The list is model-written, and a name that it lacks costs only a question."""

GIVEN_NAMES = frozenset(
    """
    aaron abby abdul abdullah abigail ada adam adrian adriana agnes agnieszka ahmad ahmed aiden aisha akira alan alba
    albert alberto alejandro aleksandr alessandro alex alexa alexander alexandra alexei alexis alfred ali alice alicia
    alina alison amanda amber amelia amina amir amit amy ana anastasia anders andre andrea andreas andrei andres andrew
    andy angela anil anita anja ann anna anne annie anthony antoine anton antonio anya arjun arthur ashley astrid aurora
    austin ava axel ayse barbara barry beatrice beatriz becky bella ben benjamin bernard bernd beth betty bianca bill
    billy bjorn bob bobby boris brad brandon brenda brian bruce bruno bryan camila camille carl carla carlos carmen
    carol carolina caroline catherine cathy cecilia charles charlie charlotte chen chiara chloe chris christian
    christina christine christopher cindy claire clara claude claudia colin connor cora cori craig cristina cynthia
    daisy dan dana daniel daniela danielle danny daria dave david debbie deborah deepak denis denise dennis derek diana
    diane diego dieter dimitri dmitri dmitry dominic don donald donna dora doris dorothy doug douglas dylan eddie edith
    eduardo edward elena eli elias elif elijah elisa elisabeth eliza elizabeth ella ellen ellie elliot elsa emil emilia
    emily emma emre enrique eric erica erik erika erin esther ethan eugene eva evan eve evelyn ewa fabian fabio fatima
    fatma felipe felix fernanda fernando filip fiona florence florian frances francesca francesco francis francisco
    francois frank franz fred frederick freya frida fritz gabriel gabriela gary geoff georg george georgia gerald gerard
    gina giorgio giovanni giulia giuseppe gloria gordon grace graham greg gregory greta guillaume gustavo hana hanna
    hannah hans harold harriet harry haruka hassan heather hector heidi heinz helen helena helga henri henrik henry hiro
    hiroshi holly howard hugh hugo hussein ian ibrahim ida igor ines inga ingrid irene irina iris isaac isabel isabella
    isabelle ivan ivana ivy jack jackie jacob jacques jake jakob jakub james jamie jan jana jane janet janice jasmine
    jason javier jean jeff jeffrey jen jennifer jenny jens jeremy jerry jess jesse jessica jill jim jimmy jin jing joan
    joanna joao joe joel johan johann johanna johannes john johnny jon jonas jonathan jordan jorge jose josef joseph
    josh joshua joyce juan judith judy jules julia julian julie julien julio jun jurgen justin kai karen karim karin
    karl karsten kasia katarzyna kate katharina katherine kathleen kathy katie katja katrin katya keith kelly ken kenji
    kenneth kerstin kevin khalid kim kimberly klaus kristin kristina krzysztof kurt kyle lara larry lars laura lauren
    laurent layla lea leah lee leila lena leo leon leonard leonardo leslie lewis li liam lily lin lina linda ling lisa
    liz logan lola lorenzo louis louise luca lucas lucia lucy luis luisa lukas luke luna lydia lynn madison magda
    magdalena maja manuel marc marcel marco marcos marcus marek margaret maria marianne marie marina mario marion mark
    marko markus marta martha martin martina mary maryam mason mateo matilda matt matteo matthew matthias maurice maya
    megan mehmet mei melanie melissa mia michael michal michel michelle miguel mike mikhail mila ming miriam mohamed
    mohammad mohammed molly monica monika moritz muhammad mustafa nadia nancy naomi natalia natalie natasha nathalie
    nathan neha neil nicholas nick nicola nicolas nicole nigel nikita nikolai nils nina noah noor nora norman olaf oleg
    olga oliver olivia olivier omar oscar oskar otto owen pablo pamela paola paolo pascal patricia patrick paul paula
    pauline paulo pavel pedro penny pete peter petra phil philip philipp philippe phoebe pierre pieter piotr polly pooja
    priya rachel rafael rahul raj rajesh ralph ramon ramona raul ravi ray raymond rebecca renata rene ricardo riccardo
    richard rick rita rob robert roberto robin rodrigo roger rohan roland ron ronald rosa rose ross roy ruby russell
    ruth ryan sabine sabrina sakura sally sam samantha samir samuel sandra sanjay santiago sara sarah sasha scott sean
    sebastian sergei sergey sergio shannon sharon sheila shirley silvia simon simone sofia sonia sonja sophia sophie
    stanley stefan stefano stella stephanie stephen steve steven stuart sue sunita susan susanne suzanne sven svetlana
    sylvia takashi tanya tara taro tatiana ted teresa terry tessa theo theresa thomas thorsten tiago tim timothy tina
    tobias toby todd tom tomas tomasz tommy tony tracy trevor tyler ulrich ursula uwe valentina valerie vanessa vera
    veronica vicky victor victoria vikram viktor vincent violet virginia vivian vladimir walter wanda wayne wei wendy
    werner william wolfgang xavier xiao yan yasmin ying yuki yulia yumi yuri yusuf yves yvonne zach zara zeynep zoe
    """.split()
)
